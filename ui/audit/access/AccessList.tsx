import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import type { AccessRow } from '../../../contracts/audit.ts';
import type { Column } from '../../components/DataTable.tsx';
import { PagedTable } from '../../components/PagedTable.tsx';
import { EmptyState } from '../../components/States.tsx';
import { TwoLines } from '../../components/TwoLines.tsx';
import { PersonCell, ResourceCell } from '../SubjectLink.tsx';
import { formatMoment } from '../time.ts';
import type { AuditList } from '../useAuditList.ts';
import { useZone } from '../zone.ts';
import { AccessChip, VIA_LABELS } from './AccessChip.tsx';

function ability({ via, accessLevel, resourceType, resourceActive }: AccessRow): string {
  if (via === 'recipient' || accessLevel !== 'execute') return '';
  const verb = resourceType === 'master_upload' ? 'upload' : 'run';
  return resourceActive ? `could ${verb}` : 'not usable while inactive';
}

function columnsIn(zone: string): Column<AccessRow>[] {
  return [
    { label: 'Person', render: (row) => <PersonCell row={row} /> },
    { label: 'Resource', render: (row) => <ResourceCell row={row} /> },
    {
      label: 'Access',
      nowrap: true,
      render: (row) => (
        <Stack direction="row" sx={{ gap: 1, alignItems: 'center', color: 'text.secondary' }}>
          <AccessChip level={row.accessLevel} via={row.via} /> {ability(row)}
        </Stack>
      ),
    },
    {
      label: 'Through',
      nowrap: true,
      render: ({ via, expiresAt }) => (
        <TwoLines
          main={VIA_LABELS[via]}
          note={expiresAt && `until ${formatMoment(expiresAt, zone)}`}
        />
      ),
    },
    {
      label: 'Allowed By',
      nowrap: true,
      render: ({ grantedBy, grantedAt }) =>
        grantedBy ? (
          <TwoLines main={grantedBy} note={grantedAt && formatMoment(grantedAt, zone)} />
        ) : (
          '-'
        ),
    },
    { label: 'Reason', render: ({ reason }) => reason || '-' },
  ];
}

export function AccessList({ list }: { list: AuditList<AccessRow> }): ReactElement {
  return (
    <PagedTable
      label="Access"
      list={list}
      columns={columnsIn(useZone())}
      empty={
        <EmptyState
          title="Nobody had such access then"
          description="Deactivated users, expired grants and resources that did not exist give none."
        />
      }
    />
  );
}
