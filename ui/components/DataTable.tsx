import Table from '@mui/material/Table';
import TableBody from '@mui/material/TableBody';
import TableCell from '@mui/material/TableCell';
import TableContainer from '@mui/material/TableContainer';
import TableHead from '@mui/material/TableHead';
import TableRow from '@mui/material/TableRow';
import TableSortLabel from '@mui/material/TableSortLabel';
import type { ReactElement, ReactNode } from 'react';
import type { SortPayload } from 'react-admin';

export interface Column<T> {
  label: string;
  render: (row: T) => ReactNode;
  /** The field that the server sorts this column by. */
  sortBy?: string;
  align?: 'right';
  nowrap?: boolean;
  width?: number | string;
}

interface Sorting {
  sort: SortPayload;
  setSort: (sort: SortPayload) => void;
}

interface Props<T> {
  label: string;
  columns: Column<T>[];
  rows: T[];
  sorting?: Sorting;
}

function Heading<T>({ column, sorting }: { column: Column<T>; sorting?: Sorting }): ReactElement {
  const { label, sortBy, align, width } = column;
  const active = sortBy !== undefined && sorting?.sort.field === sortBy;
  const direction = active && sorting.sort.order === 'DESC' ? 'desc' : 'asc';
  const order = active && direction === 'asc' ? 'DESC' : 'ASC';
  return (
    <TableCell align={align} sortDirection={active && direction} sx={{ width }}>
      {sortBy && sorting ? (
        <TableSortLabel
          active={active}
          direction={direction}
          onClick={() => sorting.setSort({ field: sortBy, order })}
        >
          {label}
        </TableSortLabel>
      ) : (
        label
      )}
    </TableCell>
  );
}

/** A table that scrolls sideways, by keyboard too, where the screen is too narrow for it. */
export function DataTable<T extends object>(props: Props<T>): ReactElement {
  const { label, columns, rows, sorting } = props;
  return (
    <TableContainer tabIndex={0} sx={{ position: 'relative', outlineOffset: -2 }}>
      <Table aria-label={label} sx={{ '& tbody tr:last-child td': { borderBottom: 0 } }}>
        <TableHead>
          <TableRow>
            {columns.map((column) => (
              <Heading key={column.label} column={column} sorting={sorting} />
            ))}
          </TableRow>
        </TableHead>
        <TableBody>
          {rows.map((row, index) => (
            <TableRow hover key={'id' in row ? String(row.id) : index}>
              {columns.map(({ label, align, nowrap, render }) => (
                <TableCell key={label} align={align} sx={{ whiteSpace: nowrap ? 'nowrap' : null }}>
                  {render(row)}
                </TableCell>
              ))}
            </TableRow>
          ))}
        </TableBody>
      </Table>
    </TableContainer>
  );
}
