import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Card from '@mui/material/Card';
import type { ReactElement } from 'react';
import type { Verification } from '../../../contracts/audit.ts';
import { type Column, DataTable } from '../../components/DataTable.tsx';
import { formatCount } from '../../components/format.ts';

const COLUMNS: Column<Verification['problems'][number]>[] = [
  { label: 'Stream', render: ({ stream }) => stream },
  { label: 'Revision', align: 'right', render: ({ revision }) => revision ?? '-' },
  { label: 'Problem', render: ({ message }) => message },
];

interface Props {
  result: Verification;
  withDigest: boolean;
}

export function VerificationResult({ result, withDigest }: Props): ReactElement {
  const { intact, events, problems, unverifiable } = result;
  const checked = `Read ${formatCount(events, 'event')}`;
  return (
    <>
      {intact ? (
        <Alert severity="success">
          <AlertTitle>The log is intact</AlertTitle>
          {checked} and found no alteration.{' '}
          {withDigest
            ? 'The log still holds the seal that you kept, and all that it covers.'
            : 'Only a kept digest can show that its end was not cut off.'}
        </Alert>
      ) : (
        <Alert severity="error">
          <AlertTitle>Verification failed</AlertTitle>
          {checked} and found {formatCount(problems.length, 'problem')}.
        </Alert>
      )}
      {unverifiable > 0 && (
        <Alert severity="warning">
          {formatCount(unverifiable, 'event')} from before a restore under a new key could not be
          checked.
        </Alert>
      )}
      {problems.length > 0 && (
        <Card>
          <DataTable label="Problems" columns={COLUMNS} rows={problems} />
        </Card>
      )}
    </>
  );
}
