import { type GridRow, holdsValue, type RawCell, textOf, valuesOf } from '../read/grid.ts';
import type { FileTable } from '../read/read-table.ts';
import { quoted } from '../read/refusals.ts';
import type { ReadOptions } from '../upload-types.ts';
import { checkFootnotes } from './footnotes.ts';
import { checkHeaderRows } from './header-rows.ts';
import { checkWidths } from './row-widths.ts';

/** Joined files repeat their header, and a later one may have its columns in another order. */
function checkRepeatedHeaders({ header, rows, positions }: FileTable): void {
  // Each file keeps its byte order mark, which hides the quote that follows.
  const bare = (cell: RawCell): string =>
    typeof cell === 'string' && cell.startsWith('\ufeff"')
      ? cell.slice(2, -1).trim()
      : textOf(cell).trim();
  const titles = Array.from(header.cells, bare);
  const words = new Set(titles.filter((title) => /\p{L}/u.test(title)));
  const first = titles.findIndex(Boolean);
  const isTitle = (cell: RawCell): boolean => typeof cell === 'string' && words.has(bare(cell));
  const isHeader = (row: GridRow): boolean => {
    if (titles.every((title, at) => bare(row.cells[at]) === title)) return true;
    if (!isTitle(row.cells[first]) && !isTitle(row.cells[first + 1])) return false;
    const shared = new Set(row.cells.filter(isTitle).map(bare)).size;
    return shared > 1 && shared >= Math.max(words.size, valuesOf(row).length) * 0.75;
  };
  let otherHeader: GridRow | undefined;
  for (const row of rows) {
    if (isHeader(row)) {
      row.fault = 'The row repeats the header';
      otherHeader = positions.some((at) => bare(row.cells[at]) !== titles[at]) ? row : undefined;
    } else if (otherHeader) {
      row.fault = `The row is under other titles, those of row ${otherHeader.number}. Upload that table by itself`;
    }
  }
}

function checkUntitledColumns({ header, rows, warnings }: FileTable): void {
  const titled = Array.from(header.cells, (cell) => textOf(cell).trim() !== '');
  const stray = (cell: RawCell, at: number): boolean => !titled[at] && holdsValue(cell);
  const row = rows.find(({ fault, cells }) => !fault && cells.some(stray));
  if (!row) return;
  const example = quoted(textOf(row.cells.find(stray)));
  warnings.push(
    `Values with no title above them are left out, such as ${example} in row ${row.number}.`,
  );
}

/** Sets `fault` on the rows whose shape shows that they are not records. */
export function markMisshapenRows(table: FileTable, options: ReadOptions): void {
  checkRepeatedHeaders(table);
  checkHeaderRows(table);
  checkFootnotes(table);
  if (table.detected.format === 'csv') checkWidths(table, options);
  checkUntitledColumns(table);
}
