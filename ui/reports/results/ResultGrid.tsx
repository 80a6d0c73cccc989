import Box from '@mui/material/Box';
import Table from '@mui/material/Table';
import TableBody from '@mui/material/TableBody';
import TableCell from '@mui/material/TableCell';
import TableContainer from '@mui/material/TableContainer';
import TableHead from '@mui/material/TableHead';
import TableRow from '@mui/material/TableRow';
import type { ReactElement } from 'react';
import type { RowPage } from '../../../contracts/reports.ts';
import { isNumeric } from './chart-data.ts';

/** Shows each value as the database gave it: nothing is rounded, regrouped or shifted. */
export function ResultGrid({ columns, rows }: Omit<RowPage, 'total'>): ReactElement {
  const aligns = columns.map((column) => (isNumeric(column) ? 'right' : 'left'));
  return (
    <TableContainer
      role="region"
      aria-label="Result rows"
      tabIndex={0}
      sx={{ maxHeight: 420, border: 1, borderColor: 'divider', borderRadius: 1 }}
    >
      <Table
        stickyHeader
        size="small"
        sx={{
          '& tbody tr:last-child td': { borderBottom: 0 },
          '& td': { whiteSpace: 'pre', py: 0.75 },
        }}
      >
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
                  {cell === null ? (
                    <Box component="i" sx={{ color: 'text.secondary' }}>
                      NULL
                    </Box>
                  ) : (
                    String(cell)
                  )}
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
