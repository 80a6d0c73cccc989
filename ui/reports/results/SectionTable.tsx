import { Box, Table, TableBody, TableCell, TableFooter, TableHead, TableRow } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import type { ColumnView, LineView, TableView } from '../../../contracts/views.ts';
import { alignOf, type CellLook, fractionsOf, shownText } from './cell-text.ts';
import { ScrollArea } from './ScrollArea.tsx';
import { CELLS, hasRowNames, PINNED } from './table-styles.ts';

/** Gives the control that stands beside a column's label. */
export type HeaderAction = (column: ColumnView) => ReactNode;

interface LineProps {
  line: LineView;
  columns: ColumnView[];
  look: CellLook;
}

function Line({ line, columns, look }: LineProps): ReactElement {
  function contentOf(at: number): ReactNode {
    const [text, filling] = shownText(line, at, look);
    if (line.cells[at] === null) return text && <i>{text}</i>;
    return (
      <>
        {text}
        {filling && <span style={{ visibility: 'hidden' }}>{filling}</span>}
      </>
    );
  }
  return (
    <TableRow className={line.kind}>
      {columns.map((column, at) => (
        <TableCell
          key={at}
          align={alignOf(column)}
          className={line.red.includes(at) ? 'red' : undefined}
          title={line.values[at] === line.cells[at] ? undefined : (line.values[at] ?? undefined)}
        >
          {contentOf(at)}
        </TableCell>
      ))}
    </TableRow>
  );
}

interface Props {
  table: TableView;
  /** Names the scrolling area. */
  label: string;
  /** Writes NULL as a word, where it would otherwise be blank. */
  showsNull?: boolean;
  isExact?: boolean;
  headerAction?: HeaderAction;
}

/** A table as the server formatted it. Its head and its total stay in sight while it scrolls. */
export function SectionTable(props: Props): ReactElement {
  const { table, label, showsNull = false, isExact, headerAction } = props;
  const { columns, lines, total } = table;
  const shared = { columns, look: { showsNull, fractions: isExact ? fractionsOf(table) : null } };
  return (
    <ScrollArea label={label}>
      <Table stickyHeader sx={[CELLS, hasRowNames(table) && PINNED]}>
        <TableHead>
          <TableRow>
            {columns.map((column, at) => (
              <TableCell key={at} align={alignOf(column)}>
                <Box sx={{ display: 'inline-flex', alignItems: 'center', gap: 0.5 }}>
                  {column.label}
                  {headerAction?.(column)}
                </Box>
              </TableCell>
            ))}
          </TableRow>
        </TableHead>
        <TableBody>
          {lines.map((line, index) => (
            <Line key={index} line={line} {...shared} />
          ))}
          {table.rowCount === 0 && (
            <TableRow>
              <TableCell colSpan={columns.length} align="center" sx={{ color: 'text.secondary' }}>
                {columns.length > 0 ? 'The query gave no rows.' : 'There are no columns to show.'}
              </TableCell>
            </TableRow>
          )}
        </TableBody>
        {total && (
          <TableFooter>
            <Line line={total} {...shared} />
          </TableFooter>
        )}
      </Table>
    </ScrollArea>
  );
}
