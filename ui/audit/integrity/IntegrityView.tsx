import VerifiedUserOutlined from '@mui/icons-material/VerifiedUserOutlined';
import { Alert, AlertTitle, Box, Button, Card, Stack, TextField, Typography } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, type SyntheticEvent, useState } from 'react';
import { DataTable } from 'react-admin';
import type { Seal, Verification } from '../../../contracts/audit.ts';
import { useActions } from '../../api/data-provider.ts';
import { useCommand } from '../../api/hooks.ts';
import { formatCount, formatNumber } from '../../components/format.ts';
import { Columns, Panel } from '../../components/Panel.tsx';
import { FIGURE, ListTable, PlainTable } from '../../lists/tables.tsx';
import { AuditPanel } from '../AuditPanel.tsx';
import { Digest, MomentField } from '../cells.tsx';

const ProblemCol = DataTable.Col<Verification['problems'][number]>;

interface Props {
  result: Verification;
  withDigest: boolean;
}

function VerificationResult({ result, withDigest }: Props): ReactElement {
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
          <PlainTable label="Problems" rows={problems}>
            <ProblemCol label="Stream" render={({ stream }) => stream} />
            <ProblemCol label="Revision" {...FIGURE} render={({ revision }) => revision ?? '-'} />
            <ProblemCol label="Problem" render={({ message }) => message} />
          </PlainTable>
        </Card>
      )}
    </>
  );
}

function VerifyPanel(): ReactElement {
  const { verifyLog } = useActions();
  const [digest, setDigest] = useState('');
  const { mutate, reset, data, error, variables, isPending } = useMutation({
    mutationFn: (kept: string) => verifyLog(kept),
  });

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (!isPending) mutate(digest.replace(/\s/g, ''));
  }

  return (
    <Panel padded title="Verify the log">
      <Stack component="form" onSubmit={submit} sx={{ gap: 2 }}>
        <Typography variant="body2">
          Each event is chained to the one before it by a keyed hash. Verify reads them all, and
          names the place of any that was edited, removed, reordered or inserted.
        </Typography>
        <TextField
          label="Kept digest"
          helperText="Optional. Paste the digest of a seal that you kept outside Almanac."
          value={digest}
          onChange={(event) => {
            setDigest(event.target.value);
            reset();
          }}
          slotProps={{ htmlInput: { spellCheck: false, autoComplete: 'off' } }}
        />
        <Button
          type="submit"
          variant="contained"
          loading={isPending}
          startIcon={<VerifiedUserOutlined />}
          sx={{ alignSelf: 'start' }}
        >
          Verify
        </Button>
        {error && <Alert severity="error">The log was not verified: {error.message}</Alert>}
        {data && <VerificationResult result={data} withDigest={variables !== ''} />}
      </Stack>
    </Panel>
  );
}

const Col = DataTable.Col<Seal>;

function SealsPanel(): ReactElement {
  const { sealLog } = useActions();
  const seal = useCommand(() => sealLog(), {
    success: ({ number }) =>
      `Seal ${number} covers the log so far. Keep its digest outside Almanac.`,
  });
  return (
    <AuditPanel
      title="Seals"
      subtitle="A seal covers the whole log up to its time. Keep its digest elsewhere, and check it later."
      resource="audit/seals"
      sort={{ field: 'number', order: 'DESC' }}
      perPage={10}
      actions={
        <Button size="small" variant="outlined" loading={seal.isPending} onClick={() => seal.run()}>
          Seal Now
        </Button>
      }
    >
      <ListTable label="Seals" empty="No seal yet">
        <Col label="Seal" source="number" />
        <Col label="Sealed" source="at" field={MomentField} />
        <Col label="Events Covered" render={({ events }) => formatNumber(events)} />
        <Col label="Digest" render={({ digest }) => <Digest value={digest} />} />
      </ListTable>
    </AuditPanel>
  );
}

const LIMITS = [
  'Someone who has both the secret key and the store can rewrite anything after the last seal whose digest you kept.',
  'Without a kept digest, a log whose end was cut off, seals included, still looks whole.',
  'The order of events is proved within each stream, not across streams.',
  'The log holds what was done through Almanac. It does not see work done directly in a database.',
];

export function IntegrityView(): ReactElement {
  const limits = (
    <Panel padded title="What this does not prove">
      <Box component="ul" sx={{ m: 0, pl: 2.5, display: 'grid', gap: 1, typography: 'body2' }}>
        {LIMITS.map((limit) => (
          <li key={limit}>{limit}</li>
        ))}
      </Box>
    </Panel>
  );
  return (
    <>
      <Columns wide={<VerifyPanel />} narrow={limits} />
      <SealsPanel />
    </>
  );
}
