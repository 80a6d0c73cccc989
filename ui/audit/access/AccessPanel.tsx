import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import type { ReactElement, ReactNode } from 'react';
import type { AccessRow } from '../../../contracts/audit.ts';
import { FilterSelect, SearchField } from '../../components/Filters.tsx';
import { ACCESS_LEVEL_LABELS, RESOURCE_TYPE_LABELS } from '../../components/labels.ts';
import { choicesOf } from '../../components/Options.tsx';
import { Pager } from '../../components/Pager.tsx';
import { Loaded } from '../../components/States.tsx';
import { Switcher } from '../../components/Switcher.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { describeMoment } from '../time.ts';
import { type AuditFilter, auditPath, useAuditList } from '../useAuditList.ts';
import { ViewPanel } from '../ViewPanel.tsx';
import { useZone } from '../zone.ts';
import { VIA_LABELS } from './AccessChip.tsx';
import { AccessGrid } from './AccessGrid.tsx';
import { AccessList } from './AccessList.tsx';
import { useAccessGrid } from './useAccessGrid.ts';

interface LayoutProps {
  at: string | undefined;
  filter: AuditFilter;
  panel: { title: string; subtitle: string; actions: ReactNode; filters: ReactNode };
}

function ListLayout({ at, filter, panel }: LayoutProps): ReactElement {
  const list = useAuditList<AccessRow>('access', { query: { at }, filter });
  return (
    <ViewPanel {...panel} list={list}>
      <AccessList list={list} />
    </ViewPanel>
  );
}

function GridLayout({ at, filter, panel }: LayoutProps): ReactElement {
  const grid = useAccessGrid(at, filter);
  const path = auditPath('access', { query: { at }, filter });
  return (
    <ViewPanel {...panel} list={{ path, isOutdated: grid.isOutdated }}>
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
        <Pager {...grid.people} />
      </Stack>
    </ViewPanel>
  );
}

/** One person or one resource reads best as a list, and everything at once as a grid. */
export function AccessPanel({ isFocused }: { isFocused: boolean }): ReactElement {
  const zone = useZone();
  const { get, set, bind, at, resource, personId } = useFilters();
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
    <>
      {isList && <SearchField label="Search access" {...bind('q')} />}
      {!resource.resourceType && (
        <FilterSelect
          label="Resource Type"
          all="All Types"
          choices={choicesOf(RESOURCE_TYPE_LABELS)}
          {...bind('type')}
        />
      )}
      <FilterSelect
        label="Access Level"
        all="All Levels"
        choices={choicesOf(ACCESS_LEVEL_LABELS)}
        {...bind('level')}
      />
      <FilterSelect
        label="Through"
        all="By Any Means"
        choices={choicesOf(VIA_LABELS)}
        {...bind('via')}
      />
    </>
  );
  const panel = { title: 'Who had access', subtitle: describeMoment(at, zone), actions, filters };
  const Layout = isList ? ListLayout : GridLayout;
  return <Layout at={at} filter={filter} panel={panel} />;
}
