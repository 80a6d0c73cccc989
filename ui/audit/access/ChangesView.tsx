import { Stack } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { AccessChange } from '../../../contracts/audit.ts';
import { formatDate } from '../../components/format.ts';
import { TwoLines } from '../../components/Rows.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { ListTable } from '../../lists/tables.tsx';
import { AuditPanel } from '../AuditPanel.tsx';
import { personCell, resourceCell } from '../cells.tsx';
import { FilterCard } from '../filters/FilterCard.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { formatMoment, timeIn, withMoments } from '../time.ts';
import { useZone } from '../zone.ts';
import { AccessChip, VIA_LABELS } from './AccessChip.tsx';

const TONES = { gained: 'primary', changed: 'secondary', lost: 'error' } as const;

function levelsCell({ before, after, via }: AccessChange): ReactElement {
  const chips = (
    <Stack direction="row" sx={{ gap: 0.5, flexWrap: 'nowrap' }}>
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

const Col = DataTable.Col<AccessChange>;

export function ChangesTable(): ReactElement {
  const zone = useZone();
  return (
    <ListTable label="Changes in access" empty="No change in access matches">
      <Col
        label="When"
        source="at"
        className="nowrap"
        render={({ at }) => <TwoLines main={formatDate(at, zone)} note={timeIn(at, zone)} />}
      />
      <Col label="Person" render={personCell} />
      <Col label="Resource" width="18%" render={resourceCell} />
      <Col
        label="Change"
        className="nowrap"
        render={({ change }) => <StatusChip status={change} tone={TONES[change]} />}
      />
      <Col label="Access" className="nowrap" render={levelsCell} />
      <Col label="Cause" width="30%" render={(change) => <Cause change={change} />} />
    </ListTable>
  );
}

export function ChangesView(): ReactElement {
  const { resource, personId, period } = useFilters();
  return (
    <>
      <FilterCard pickers={{ resource: 'Resource', person: 'Person' }} />
      <AuditPanel
        title="Changes in access"
        subtitle="Everything gained, changed or lost, even if it was undone within the period"
        resource="audit/access-changes"
        query={period}
        filter={{ ...resource, userId: personId }}
        search="Search changes"
      >
        <ChangesTable />
      </AuditPanel>
    </>
  );
}
