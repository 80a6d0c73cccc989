import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { AccessRow } from '../../../contracts/audit.ts';
import { ACCESS_LEVEL_LABELS, RESOURCE_TYPE_LABELS } from '../../components/labels.ts';
import { TwoLines } from '../../components/Rows.tsx';
import { EmptyState, Loaded } from '../../components/States.tsx';
import { Switcher } from '../../components/Switcher.tsx';
import { FilterBar, SearchFilter, SelectFilter } from '../../lists/filters.tsx';
import { ListPagination } from '../../lists/PagedList.tsx';
import { ListTable } from '../../lists/tables.tsx';
import { AuditFrame, AuditPanel, type PanelProps, type Question } from '../AuditPanel.tsx';
import { Moment, PersonCell, ResourceCell } from '../cells.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { describeMoment, formatMoment } from '../time.ts';
import { useZone } from '../zone.ts';
import { AccessChip, VIA_LABELS } from './AccessChip.tsx';
import { AccessGrid, useAccessGrid } from './AccessGrid.tsx';

function ability({ via, accessLevel, resourceType, resourceActive }: AccessRow): string {
  if (via === 'recipient' || accessLevel !== 'execute') return '';
  const verb = resourceType === 'master_upload' ? 'upload' : 'run';
  return resourceActive ? `could ${verb}` : 'not usable while inactive';
}

function Level({ row }: { row: AccessRow }): ReactElement {
  return (
    <Stack
      direction="row"
      sx={{ columnGap: 1, alignItems: 'center', flexWrap: 'wrap', color: 'text.secondary' }}
    >
      <AccessChip level={row.accessLevel} via={row.via} /> {ability(row)}
    </Stack>
  );
}

const Col = DataTable.Col<AccessRow>;

function AccessList(): ReactElement {
  const zone = useZone();
  const empty = (
    <EmptyState
      title="Nobody had such access then"
      description="Deactivated users, expired grants and resources that did not exist give none."
    />
  );
  return (
    <ListTable label="Access" empty={empty}>
      <Col label="Person" source="username" render={(row) => <PersonCell row={row} />} />
      <Col label="Resource" source="resourceName" render={(row) => <ResourceCell row={row} />} />
      <Col
        label="Access"
        source="accessLevel"
        className="nowrap"
        render={(row) => <Level row={row} />}
      />
      <Col
        label="Through"
        source="via"
        className="nowrap"
        render={({ via, expiresAt }) => (
          <TwoLines
            main={VIA_LABELS[via]}
            note={expiresAt && `until ${formatMoment(expiresAt, zone)}`}
          />
        )}
      />
      <Col
        label="Allowed By"
        source="grantedBy"
        render={({ grantedBy, grantedAt }) =>
          grantedBy ? (
            <TwoLines main={grantedBy} note={grantedAt && <Moment at={grantedAt} />} />
          ) : (
            '-'
          )
        }
      />
      <Col label="Reason" render={({ reason }) => reason || '-'} />
    </ListTable>
  );
}

function GridPanel(props: Omit<PanelProps, 'children'> & { question: Question }): ReactElement {
  const { question, ...panel } = props;
  const grid = useAccessGrid(question);
  return (
    <AuditFrame {...panel} list={grid.people} exported={question} isOutdated={grid.isOutdated}>
      <Loaded query={grid}>{(data) => <AccessGrid {...data} />}</Loaded>
      <Stack direction="row" sx={{ alignItems: 'center', flexWrap: 'wrap' }}>
        <Typography
          variant="caption"
          color="textSecondary"
          sx={{ flex: '1 1 240px', px: 2, py: 1.25 }}
        >
          The columns are what these users could reach. The list and the exports also hold mail
          recipients who have no account.
        </Typography>
        <ListPagination />
      </Stack>
    </AuditFrame>
  );
}

/** One person or one resource reads best as a list, and everything at once as a grid. */
export function AccessPanel({ isFocused }: { isFocused: boolean }): ReactElement {
  const zone = useZone();
  const { get, set, at, resource, personId } = useFilters();
  const isList = get('layout') ? get('layout') === 'list' : isFocused;
  const filter = {
    ...resource,
    resourceType: resource.resourceType ?? get('type'),
    userId: personId,
    accessLevel: get('level'),
    via: get('via'),
    q: isList ? get('q') : '',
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
    <FilterBar fixedColumns={!isList}>
      {isList && <SearchFilter label="Search access" />}
      {!resource.resourceType && (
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
    </FilterBar>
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
    <AuditPanel {...panel} {...question}>
      <AccessList />
    </AuditPanel>
  );
}
