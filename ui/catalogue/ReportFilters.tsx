import { Stack } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { useListContext } from 'react-admin';
import { useFiling } from '../folders/filing-context.ts';
import { FilterBar, PresetFilter, SearchFilter } from '../lists/filters.tsx';
import { LayoutSwitcher, useLayout } from './LayoutSwitcher.tsx';
import { SortMenu } from './SortMenu.tsx';
import { viewOf } from './views.ts';
import { ViewSwitcher } from './ViewSwitcher.tsx';

const STATES = { 'Active only': { isActive: true }, 'Inactive only': { isActive: false } };
/** One row of cards. */
const FEW = 3;

/** A few cards need neither views nor another layout. Once those are there, they stay. */
function useHasMany(): boolean {
  const { total = 0, filterValues } = useListContext();
  const { tree } = useFiling();
  const [layout] = useLayout();
  // A list that opens filtered does not tell how many there are.
  const [hasMany, setHasMany] = useState(Object.keys(filterValues).length > 0);
  const isInUse = layout === 'list' || viewOf(filterValues) !== 'all';
  if (!hasMany && (total > FEW || tree.all.length > 0 || isInUse)) setHasMany(true);
  return hasMany;
}

export function ReportFilters(): ReactElement {
  const hasMany = useHasMany();
  return (
    <FilterBar bare>
      <SearchFilter label="Search reports" />
      <PresetFilter label="Show" all="Any status" presets={STATES} />
      {hasMany && <ViewSwitcher hasRuns />}
      <Stack direction="row" sx={{ ml: 'auto' }}>
        <SortMenu />
        {hasMany && <LayoutSwitcher />}
      </Stack>
    </FilterBar>
  );
}
