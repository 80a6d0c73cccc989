import FilterList from '@mui/icons-material/FilterList';
import Functions from '@mui/icons-material/Functions';
import { Box, Button, Chip, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useRef } from 'react';
import type { Condition, GridFilter, GridQuery } from '../../../contracts/grid.ts';
import type { ColumnView } from '../../../contracts/views.ts';
import {
  conditionsOf,
  conditionText,
  isNarrowing,
  notationOf,
  withCondition,
  withSearch,
} from './conditions.ts';
import type { FilterOpening } from './FilterPopover.tsx';
import { headingOf } from './missing-columns.ts';
import { SearchBox } from './SearchBox.tsx';

const ROW = { display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 };

interface Props {
  columns: ColumnView[];
  locale: string;
  query: GridQuery;
  /** Says how many rows match. */
  count: string;
  /** The table has amounts, and no total in its layout. */
  offersSums: boolean;
  download: ReactNode;
  onChange: (filter: GridFilter | undefined) => void;
  /** Left out where there are no columns to choose from. */
  onOpenFilter?: (opening: FilterOpening) => void;
}

/** The search and the filters of a table, above it. */
export function GridToolbar(props: Props): ReactElement {
  const { columns, locale, query, count, offersSums, download, onChange, onOpenFilter } = props;
  const { filter } = query;
  const filterButton = useRef<HTMLButtonElement>(null);
  const conditions = conditionsOf(filter);
  function chipText(key: string, condition: Condition): string {
    const column = columns.find((each) => each.key === key);
    const text = conditionText(condition, notationOf(column, locale));
    return `${column?.label ?? headingOf(key)} ${text}`;
  }
  /** The focus would be lost with the chip or the button that goes. */
  function remove(left: GridFilter | undefined): void {
    filterButton.current?.focus();
    onChange(left);
  }
  return (
    <>
      <Box sx={ROW}>
        <SearchBox value={filter?.q ?? ''} onChange={(q) => onChange(withSearch(filter, q))} />
        {onOpenFilter && (
          <Button
            ref={filterButton}
            size="small"
            startIcon={<FilterList />}
            aria-haspopup="dialog"
            onClick={({ currentTarget }) => onOpenFilter({ anchor: currentTarget })}
          >
            Filter
          </Button>
        )}
        {/* Any filter brings the sums with it. */}
        {offersSums && !isNarrowing(filter) && (
          <Button
            size="small"
            startIcon={<Functions />}
            onClick={() => onChange(filter ? undefined : {})}
          >
            {filter ? 'Hide Sums' : 'Show Sums'}
          </Button>
        )}
        <Box sx={{ ...ROW, ml: 'auto' }}>
          {download}
          <Typography role="status" variant="body2" sx={{ color: 'text.secondary' }}>
            {count}
          </Typography>
        </Box>
      </Box>
      {conditions.length > 0 && (
        <Box role="group" aria-label="Filters" sx={{ ...ROW, gap: 0.5 }}>
          {conditions.map(([key, condition]) => (
            <Chip
              key={key}
              label={chipText(key, condition)}
              aria-description="Enter changes this filter, and Delete removes it."
              onClick={({ currentTarget }) => onOpenFilter?.({ anchor: currentTarget, key })}
              onDelete={() => remove(withCondition(filter, key))}
            />
          ))}
          <Button size="small" onClick={() => remove(undefined)}>
            Clear Filters
          </Button>
        </Box>
      )}
    </>
  );
}
