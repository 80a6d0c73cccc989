import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import type { AccessChange } from '../../../contracts/audit.ts';
import type { Column } from '../../components/DataTable.tsx';
import { PagedTable } from '../../components/PagedTable.tsx';
import { EmptyState } from '../../components/States.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { formatDate } from '../../components/format.ts';
import { TwoLines } from '../../components/TwoLines.tsx';
import { PersonCell, ResourceCell } from '../SubjectLink.tsx';
import { formatMoment, timeIn, withMoments } from '../time.ts';
import type { AuditList } from '../useAuditList.ts';
import { useZone } from '../zone.ts';
import { AccessChip, VIA_LABELS } from './AccessChip.tsx';

const TONES = { gained: 'primary', changed: 'secondary', lost: 'error' } as const;

function Levels({ change: { before, after, via } }: { change: AccessChange }): ReactElement {
  const chips = (
    <Stack direction="row" sx={{ gap: 0.5, alignItems: 'center' }}>
      {before && <AccessChip level={before} via={via} />}
      {before && after && '→'}
      {after && <AccessChip level={after} via={via} />}
    </Stack>
  );
  return <TwoLines main={chips} note={VIA_LABELS[via]} />;
}

function Cause({ change: { at, event } }: { change: AccessChange }): ReactElement {
  const zone = useZone();
  const summary = withMoments(event.summary, zone);
  const reason = event.reason && `Reason: ${event.reason}`;
  // An expiry is no event of its own, so it names the earlier one that set it.
  return at === event.at ? (
    <TwoLines main={<span style={{ fontWeight: 400 }}>{summary}</span>} note={reason} />
  ) : (
    <TwoLines main="The grant expired" note={`${formatMoment(event.at, zone)}: ${summary}`} />
  );
}

function columnsIn(zone: string): Column<AccessChange>[] {
  return [
    {
      label: 'When',
      nowrap: true,
      render: ({ at }) => <TwoLines main={formatDate(at, zone)} note={timeIn(at, zone)} />,
    },
    { label: 'Person', render: (row) => <PersonCell row={row} /> },
    { label: 'Resource', width: '18%', render: (row) => <ResourceCell row={row} /> },
    {
      label: 'Change',
      render: ({ change }) => <StatusChip status={change} tone={TONES[change]} />,
    },
    { label: 'Access', nowrap: true, render: (change) => <Levels change={change} /> },
    { label: 'Cause', width: '30%', render: (change) => <Cause change={change} /> },
  ];
}

export function ChangesTable({ list }: { list: AuditList<AccessChange> }): ReactElement {
  return (
    <PagedTable
      label="Changes in access"
      list={list}
      columns={columnsIn(useZone())}
      empty={<EmptyState title="No change in access matches" />}
    />
  );
}
