import {
  Box,
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableHead,
  TableRow,
} from '@mui/material';
import type { ReactElement } from 'react';
import type { RowPage } from '../../../contracts/reports.ts';
import { isNumeric } from './chart-data.ts';

type Cell = RowPage['rows'][number][number];

const MAX_ALIGNED_DECIMALS = 6;
const CELLS = {
  '& tbody tr:last-child td': { borderBottom: 0 },
  '& td': { whiteSpace: 'pre', py: 0.75 },
};

/** The decimal mark and the digits after it. */
function fractionOf(cell: Cell | undefined): string {
  return /\.\d+$/.exec(String(cell))?.[0] ?? '';
}

/** `width` is that of the column's longest fraction. Unseen filling lines the decimal marks up. */
function Value({ cell, width }: { cell: Cell; width: number }): ReactElement {
  if (cell === null) {
    return (
      <Box component="i" sx={{ color: 'text.secondary' }}>
        NULL
      </Box>
    );
  }
  const filling = '.'.padEnd(MAX_ALIGNED_DECIMALS + 1, '0').slice(fractionOf(cell).length, width);
  return (
    <>
      {String(cell)}
      {filling && <span style={{ visibility: 'hidden' }}>{filling}</span>}
    </>
  );
}

/** Shows each value as the database gave it: nothing is rounded, regrouped or shifted. */
export function ResultGrid({ columns, rows }: Omit<RowPage, 'total'>): ReactElement {
  const aligns = columns.map((column) => (isNumeric(column) ? 'right' : 'left'));
  const widths = columns.map(({ type }, index) =>
    type === 'decimal' ? Math.max(0, ...rows.map((row) => fractionOf(row[index]).length)) : 0,
  );
  return (
    <TableContainer
      role="region"
      aria-label="Result rows"
      tabIndex={0}
      sx={{ maxHeight: 420, border: 1, borderColor: 'divider', borderRadius: 1 }}
    >
      <Table stickyHeader sx={CELLS}>
        <TableHead>
          <TableRow>
            {columns.map(({ name }, index) => (
              <TableCell key={index} align={aligns[index]}>
                {name}
              </TableCell>
            ))}
          </TableRow>
        </TableHead>
        <TableBody>
          {rows.map((row, rowIndex) => (
            <TableRow key={rowIndex} hover>
              {row.map((cell, index) => (
                <TableCell key={index} align={aligns[index]}>
                  <Value cell={cell} width={widths[index] ?? 0} />
                </TableCell>
              ))}
            </TableRow>
          ))}
          {rows.length === 0 && (
            <TableRow>
              <TableCell colSpan={columns.length} align="center" sx={{ color: 'text.secondary' }}>
                The query gave no rows.
              </TableCell>
            </TableRow>
          )}
        </TableBody>
      </Table>
    </TableContainer>
  );
}
