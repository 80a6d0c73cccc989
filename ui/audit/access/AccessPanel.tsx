import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { ACCESS_LEVEL_LABELS, RESOURCE_TYPE_LABELS } from '../../components/labels.ts';
import { Loaded } from '../../components/States.tsx';
import { Switcher } from '../../components/Switcher.tsx';
import { FilterBar, SearchFilter, SelectFilter } from '../../lists/filters.tsx';
import { ListPagination } from '../../lists/PagedList.tsx';
import { AuditFrame, AuditPanel, type PanelProps, type Question } from '../AuditPanel.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { describeMoment } from '../time.ts';
import { useZone } from '../zone.ts';
import { VIA_LABELS } from './AccessChip.tsx';
import { AccessGrid } from './AccessGrid.tsx';
import { AccessList } from './AccessList.tsx';
import { useAccessGrid } from './useAccessGrid.ts';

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
