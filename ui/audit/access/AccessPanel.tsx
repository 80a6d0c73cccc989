import { Stack } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { DataTable } from 'react-admin';
import type { AccessRow } from '../../../contracts/audit.ts';
import { ACCESS_LEVEL_LABELS, RESOURCE_TYPE_LABELS } from '../../components/labels.ts';
import { TwoLines } from '../../components/Rows.tsx';
import { Switcher } from '../../components/Switcher.tsx';
import { SelectFilter } from '../../lists/filters.tsx';
import { ListTable } from '../../lists/tables.tsx';
import { AuditPanel, type Question } from '../AuditPanel.tsx';
import { Moment, personCell, resourceCell } from '../cells.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { describeMoment } from '../time.ts';
import { AccessChip, VIA_LABELS } from './AccessChip.tsx';
import { GridPanel } from './AccessGrid.tsx';
import { isPlain, MailWays, OwnRowsNote, Paths } from './explanations.tsx';

function ability(row: AccessRow): string {
  const { via, accessLevel, couldEdit, ownRows, resourceType, resourceActive } = row;
  if (via === 'recipient' || accessLevel !== 'execute') return '';
  if (!resourceActive) return 'not usable while inactive';
  if (resourceType === 'master_upload') return 'could upload';
  if (ownRows?.some(({ values }) => values.length === 0))
    return via === 'admin' ? 'could edit, and run as others' : 'could not run';
  return couldEdit ? 'could run and edit' : 'could run';
}

function levelCell(row: AccessRow): ReactElement {
  return (
    <>
      <Stack direction="row" sx={{ gap: '0 4px', color: 'text.secondary' }}>
        <AccessChip level={row.accessLevel} runOnly={row.runOnly} via={row.via} /> {ability(row)}
      </Stack>
      <OwnRowsNote ownRows={row.ownRows} />
    </>
  );
}

function meansCell(row: AccessRow): ReactElement {
  const { via, paths, expiresAt, mailGroups } = row;
  if (mailGroups.length > 0)
    return <TwoLines main={VIA_LABELS[via]} note={<MailWays row={row} />} />;
  const until = expiresAt && <Moment prefix="until " at={expiresAt} />;
  return (
    <TwoLines main={VIA_LABELS[via]} note={isPlain(paths) ? until : <Paths paths={paths} />} />
  );
}

function grantorCell({ grantedBy, grantedAt }: AccessRow): ReactNode {
  if (!grantedBy) return '-';
  return <TwoLines main={grantedBy} note={grantedAt && <Moment at={grantedAt} />} />;
}

const Col = DataTable.Col<AccessRow>;

const NOBODY = {
  title: 'Nobody had such access then',
  description: 'Deactivated users, expired grants and resources that did not exist give none.',
};

/** One person or one resource reads best as a list, and everything at once as a grid. */
export function AccessPanel({ isFocused }: { isFocused: boolean }): ReactElement {
  const { get, set, zone, at, accessFilter } = useFilters();
  const isList = get('layout') ? get('layout') === 'list' : isFocused;
  const filter = {
    ...accessFilter,
    resourceType: accessFilter.resourceType ?? get('type'),
    accessLevel: get('level'),
    via: get('via'),
  };
  const actions = (
    <Switcher
      label="Layout"
      labels={{ grid: 'Grid', list: 'List' }}
      value={isList ? 'list' : 'grid'}
      onChange={(layout) => set({ layout })}
    />
  );
  const filters = (
    <>
      {!accessFilter.resourceType && (
        <SelectFilter
          source="type"
          label="Resource Type"
          all="All Types"
          labels={RESOURCE_TYPE_LABELS}
        />
      )}
      <SelectFilter
        source="level"
        label="Access Level"
        all="All Levels"
        labels={ACCESS_LEVEL_LABELS}
      />
      <SelectFilter source="via" label="Through" all="By Any Means" labels={VIA_LABELS} />
    </>
  );
  const panel = { title: 'Who had access', subtitle: describeMoment(at, zone), actions, filters };
  const question: Question = {
    resource: 'audit/access',
    query: { at },
    filter,
    sort: { field: 'via', order: 'ASC' },
  };
  if (!isList) return <GridPanel {...panel} question={question} />;
  return (
    <AuditPanel {...panel} {...question} search="Search access">
      <ListTable label="Access" empty={NOBODY}>
        <Col label="Person" source="username" render={personCell} />
        <Col label="Resource" source="resourceName" render={resourceCell} />
        <Col label="Access" source="accessLevel" className="nowrap" render={levelCell} />
        <Col label="Through" source="via" width="20%" render={meansCell} />
        <Col label="Allowed By" source="grantedBy" render={grantorCell} />
        <Col label="Reason" render={({ reason }) => reason || '-'} />
      </ListTable>
    </AuditPanel>
  );
}
