import ArrowDownward from '@mui/icons-material/ArrowDownward';
import ArrowUpward from '@mui/icons-material/ArrowUpward';
import FilterList from '@mui/icons-material/FilterList';
import { TableCell, TableHead, TableRow } from '@mui/material';
import { memo, type ReactElement } from 'react';
import type { GridQuery, GridSort } from '../../../contracts/grid.ts';
import type { ColumnView } from '../../../contracts/views.ts';
import { alignOf } from '../results/cell-text.ts';
import { conditionOn } from './conditions.ts';

const ARIA_SORT = { ASC: 'ascending', DESC: 'descending' } as const;

export interface HeadActions {
  onSort: (sort: GridSort | undefined) => void;
  onFilter: (key: string, anchor: HTMLElement) => void;
}

interface Props extends HeadActions {
  columns: ColumnView[];
  query: GridQuery;
  /** The texts that each column must be wide enough for. */
  longest: string[][];
}

/** A click sorts up, the next down, and the third gives the query's own order back. */
export const GridHead = memo(function GridHead(props: Props): ReactElement {
  const { columns, query, longest, onSort, onFilter } = props;
  return (
    <TableHead>
      <TableRow aria-rowindex={1}>
        {columns.map((column, at) => {
          const { key, label, type } = column;
          const order = query.sort?.[0] === key ? query.sort[1] : undefined;
          const next: GridSort | undefined =
            order === 'DESC' ? undefined : [key, order ? 'DESC' : 'ASC'];
          const isFiltered = conditionOn(query.filter, key) !== undefined;
          return (
            <TableCell
              key={at}
              aria-label={label}
              aria-sort={order && ARIA_SORT[order]}
              className={`${alignOf(column)} ${type}`}
              data-longest={longest[at]?.join('\n')}
            >
              <div>
                <button type="button" className="sort" onClick={() => onSort(next)}>
                  {label}
                  {order === 'DESC' ? <ArrowDownward /> : <ArrowUpward />}
                </button>
                <button
                  type="button"
                  className={isFiltered ? 'filter filtered' : 'filter'}
                  aria-label={`Filter ${label}`}
                  aria-haspopup="dialog"
                  // The keyboard has the Filter button above the table.
                  tabIndex={-1}
                  onClick={({ currentTarget }) => onFilter(key, currentTarget)}
                >
                  <FilterList />
                </button>
              </div>
            </TableCell>
          );
        })}
      </TableRow>
    </TableHead>
  );
});
