import { Stack } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { AccessChange } from '../../../contracts/audit.ts';
import { formatDate } from '../../components/format.ts';
import { TwoLines } from '../../components/Rows.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { FilterBar, SearchFilter } from '../../lists/filters.tsx';
import { ListTable } from '../../lists/tables.tsx';
import { AuditPanel, NEWEST_FIRST } from '../AuditPanel.tsx';
import { PersonCell, ResourceCell } from '../cells.tsx';
import { FilterCard, PeriodFields, SubjectPicker } from '../filters/inputs.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { formatMoment, timeIn, withMoments } from '../time.ts';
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
      <Col label="Person" render={(row) => <PersonCell row={row} />} />
      <Col label="Resource" width="18%" render={(row) => <ResourceCell row={row} />} />
      <Col
        label="Change"
        className="nowrap"
        render={({ change }) => <StatusChip status={change} tone={TONES[change]} />}
      />
      <Col label="Access" className="nowrap" render={(change) => <Levels change={change} />} />
      <Col label="Cause" width="30%" render={(change) => <Cause change={change} />} />
    </ListTable>
  );
}

export function ChangesView(): ReactElement {
  const { get, resource, personId, period } = useFilters();
  return (
    <>
      <FilterCard>
        <SubjectPicker label="Resource" name="resource" />
        <SubjectPicker label="Person" name="person" />
        <PeriodFields />
      </FilterCard>
      <AuditPanel
        title="Changes in access"
        subtitle="Everything gained, changed or lost, even if it was undone within the period"
        resource="audit/access-changes"
        query={period}
        filter={{ ...resource, userId: personId, q: get('q') }}
        sort={NEWEST_FIRST}
        filters={
          <FilterBar>
            <SearchFilter label="Search changes" />
          </FilterBar>
        }
      >
        <ChangesTable />
      </AuditPanel>
    </>
  );
}
