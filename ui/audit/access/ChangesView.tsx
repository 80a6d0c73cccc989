import { Stack, useMediaQuery } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { DataTable } from 'react-admin';
import type { AccessChange } from '../../../contracts/audit.ts';
import { type AccessPath, pathInWords } from '../../../contracts/grants.ts';
import { formatDate } from '../../components/format.ts';
import { TwoLines } from '../../components/Rows.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { ListTable } from '../../lists/tables.tsx';
import { AuditPanel } from '../AuditPanel.tsx';
import { Moment, personCell, resourceCell } from '../cells.tsx';
import { FilterCard } from '../filters/FilterCard.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { formatMoment, timeIn, withMoments } from '../time.ts';
import { useZone } from '../zone.ts';
import { AccessChip, VIA_LABELS } from './AccessChip.tsx';
import { isPlain, limitsInWords, MailWays, Note, OwnRowsNote, Paths } from './explanations.tsx';

const TONES = { gained: 'primary', changed: 'secondary', lost: 'error' } as const;

function ownRowsNote({ change, ownRowsBefore, ownRowsAfter }: AccessChange): ReactNode {
  const isNew =
    change === 'changed' && JSON.stringify(ownRowsBefore) !== JSON.stringify(ownRowsAfter);
  if (!isNew) return <OwnRowsNote ownRows={ownRowsAfter ?? ownRowsBefore} />;
  return (
    <Note>
      Own rows, {limitsInWords(ownRowsBefore)} → {limitsInWords(ownRowsAfter)}
    </Note>
  );
}

function pathsNote({ change, via, paths, pathsBefore }: AccessChange): ReactElement {
  const wordsOf = (all: AccessPath[]): string => all.map(pathInWords).join();
  const wereOthers = change === 'changed' && wordsOf(pathsBefore) !== wordsOf(paths);
  return (
    <>
      {isPlain(paths) ? <Note>{VIA_LABELS[via]}</Note> : <Paths paths={paths} />}
      {wereOthers && <Paths prefix="Before: " paths={pathsBefore} />}
    </>
  );
}

function levelsCell(row: AccessChange): ReactElement {
  const { before, after, runOnlyBefore, runOnlyAfter, via } = row;
  const isSame = before === after && runOnlyBefore === runOnlyAfter;
  return (
    <>
      <Stack direction="row" sx={{ gap: 0.5 }}>
        {before && !isSame && <AccessChip level={before} runOnly={runOnlyBefore} via={via} />}
        {before && after && !isSame && '→'}
        {after && <AccessChip level={after} runOnly={runOnlyAfter} via={via} />}
      </Stack>
      {pathsNote(row)}
      <MailWays row={row} />
      {ownRowsNote(row)}
    </>
  );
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

function changeCell({ change }: AccessChange): ReactElement {
  return <StatusChip status={change} tone={TONES[change]} />;
}

/** On a phone, a change and its cause must not be a sideways scroll away from whom they concern. */
function wholeChange(row: AccessChange): ReactElement {
  return (
    <Stack spacing={1} sx={{ py: 1 }}>
      <Stack direction="row">
        {changeCell(row)}
        <Moment at={row.at} />
      </Stack>
      <Stack direction="row" sx={{ alignItems: 'start' }}>
        {personCell(row)}
        {resourceCell(row)}
      </Stack>
      <div>{levelsCell(row)}</div>
      <Cause change={row} />
    </Stack>
  );
}

const Col = DataTable.Col<AccessChange>;
const TABLE = { label: 'Changes in access', empty: 'No change in access matches' };

export function ChangesTable(): ReactElement {
  const zone = useZone();
  const isPhone = useMediaQuery((theme) => theme.breakpoints.down('sm'));
  if (isPhone) {
    return (
      <ListTable {...TABLE}>
        <Col label="When and What" source="at" render={wholeChange} />
      </ListTable>
    );
  }
  return (
    <ListTable {...TABLE}>
      <Col
        label="When"
        source="at"
        className="nowrap"
        render={({ at }) => <TwoLines main={formatDate(at, zone)} note={timeIn(at, zone)} />}
      />
      <Col label="Person" render={personCell} />
      <Col label="Resource" width="16%" render={resourceCell} />
      <Col label="Change" className="nowrap" render={changeCell} />
      <Col label="Access" width="22%" render={levelsCell} />
      <Col label="Cause" width="26%" render={(change) => <Cause change={change} />} />
    </ListTable>
  );
}

export function ChangesView(): ReactElement {
  const { accessFilter, period } = useFilters();
  return (
    <>
      <FilterCard pickers={{ resource: 'Resource', person: 'Person' }} />
      <AuditPanel
        title="Changes in access"
        subtitle="Everything gained, changed or lost, even if it was undone within the period"
        resource="audit/access-changes"
        query={period}
        filter={accessFilter}
        search="Search changes"
      >
        <ChangesTable />
      </AuditPanel>
    </>
  );
}
