import { Box, Link } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { DataTable } from 'react-admin';
import type { Rehearsal, RehearsedMail } from '../../contracts/rehearsals.ts';
import { formatNumber, formatSome } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { TwoLines } from '../components/Rows.tsx';
import { UNMATCHED_TITLE } from '../deliveries/UnmatchedPanel.tsx';
import { FilterBar, SearchFilter } from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { FIGURE, ListTable } from '../lists/tables.tsx';
import { RehearsedMailDialog } from './RehearsedMailDialog.tsx';

const Col = DataTable.Col<RehearsedMail>;
const ADDRESSES_SHOWN = 3;
const PER_PAGE = 10;

function labelled(label: string, addresses: string[]): string {
  return addresses.length > 0 ? `${label}: ${formatSome(addresses, ADDRESSES_SHOWN)}` : '';
}

function addressCell({ to, cc, bcc, notAllowed }: RehearsedMail): ReactElement {
  const copies = (
    <>
      <div>{labelled('CC', cc)}</div>
      <div>{labelled('BCC', bcc)}</div>
      <Box sx={{ color: 'error.main' }}>{labelled('Not allowed', notAllowed)}</Box>
    </>
  );
  return <TwoLines main={formatSome(to, ADDRESSES_SHOWN)} note={copies} />;
}

/** The mails of a rehearsal, each of which opens as it would look. */
export function RehearsedMails({ rehearsal }: { rehearsal: Rehearsal }): ReactElement {
  const resource = `rehearsals/${encodeURIComponent(rehearsal.id)}/mails`;
  const [opened, setOpened] = useState<RehearsedMail>();
  const hint = rehearsal.unmatchedRows > 0 && `It may be among the ${UNMATCHED_TITLE}, below.`;

  function subjectCell(mail: RehearsedMail): ReactElement {
    const link = (
      <Link
        component="button"
        onClick={() => setOpened(mail)}
        sx={{ font: 'inherit', textAlign: 'left' }}
      >
        {mail.subject || '(No subject)'}
      </Link>
    );
    const isAddress = mail.key?.toLowerCase() === mail.to.join().toLowerCase();
    return <TwoLines main={link} note={!isAddress && mail.key} />;
  }
  return (
    <Panel title="Mails">
      <PagedList<RehearsedMail> resource={resource} perPage={PER_PAGE} disableSyncWithLocation>
        {rehearsal.total > 1 && (
          <FilterBar fixedColumns>
            <SearchFilter label="Search addresses and keys" />
          </FilterBar>
        )}
        <ListTable<RehearsedMail>
          label="Mails"
          empty="No mail would go out"
          noMatch={{ title: 'No mail matches', description: hint }}
        >
          <Col label="Subject" width="45%" render={subjectCell} />
          <Col label="To" render={addressCell} />
          <Col label="Rows" {...FIGURE} render={({ rowCount }) => formatNumber(rowCount)} />
        </ListTable>
      </PagedList>
      {opened && (
        <RehearsedMailDialog
          resource={resource}
          mail={opened}
          onClose={() => setOpened(undefined)}
        />
      )}
    </Panel>
  );
}
