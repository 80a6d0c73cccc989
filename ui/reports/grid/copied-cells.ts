// Gathers every cell of a selection, also from rows that are not on the screen.
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import type { ColumnView, LineView, TableView } from '../../../contracts/views.ts';
import { formatNumber } from '../../components/format.ts';
import { exactValue } from '../results/cell-text.ts';
import type { CopiedCell } from './clipboard.ts';
import { type Place, placed } from './lines.ts';
import { fetchRows, type Source } from './pages.ts';
import { type Bounds, rowsWithin } from './selection.ts';

const MOST = { rows: 10_000, cells: 100_000, characters: 10_000_000 };
const INSTEAD = 'Select fewer, or download the rows.';

/** Why the selection cannot be copied, if it cannot. */
export function excessOf(bounds: Bounds, rowCount: number): string | null {
  const rows = rowsWithin(bounds, rowCount);
  if (rows <= MOST.rows && rows * (bounds.right - bounds.left + 1) <= MOST.cells) return null;
  return `At most ${formatNumber(MOST.rows)} rows and ${formatNumber(MOST.cells)} cells can be copied. ${INSTEAD}`;
}

function cellOf(line: LineView, { type }: ColumnView, at: number): CopiedCell {
  const value = exactValue(line, at);
  if (line.kind === 'row') return { value, type };
  if ((line.values[at] ?? null) === null) return { value, type: 'text' };
  // A count is a number in a column of any type.
  return { value, type: /^\d+$/.test(value ?? '') ? 'integer' : type };
}

/** The first and the last row whose pages hold the selected lines. */
function rowRange({ top, bottom }: Bounds, rowCount: number): [number, number] {
  return [Math.floor(top), Math.min(Math.floor(bottom), rowCount - 1)];
}

export function holdsAll(
  held: ReadonlyMap<Place, LineView>,
  bounds: Bounds,
  rows: number,
): boolean {
  const [first, last] = rowRange(bounds, rows);
  for (let row = first; row <= last; row++) if (!held.has(row)) return false;
  return true;
}

/** Takes lines in their order, and keeps only their selected cells. */
function collector(table: TableView, { top, bottom, left, right, hasHeadings }: Bounds) {
  const columns = table.columns.slice(left, right + 1);
  const headings = columns.map(({ label }): CopiedCell => ({ value: label, type: 'text' }));
  const rows = hasHeadings ? [headings] : [];
  let characters = 0;
  function add(lines: Iterable<[Place, LineView]>): void {
    for (const [place, line] of lines) {
      if (place < top || place > bottom) continue;
      const cells = columns.map((column, at) => cellOf(line, column, left + at));
      for (const { value } of cells) characters += value?.length ?? 0;
      if (characters > MOST.characters)
        throw new Error(
          `At most ${formatNumber(MOST.characters)} characters can be copied. ${INSTEAD}`,
        );
      rows.push(cells);
    }
  }
  function finish(): CopiedCell[][] {
    if (table.total) add([[table.rowCount, table.total]]);
    return rows;
  }
  return { add, finish };
}

export function heldCells(
  held: ReadonlyMap<Place, LineView>,
  table: TableView,
  bounds: Bounds,
): CopiedCell[][] {
  const { add, finish } = collector(table, bounds);
  add(held);
  return finish();
}

export async function fetchedCells(
  source: Source,
  table: TableView,
  bounds: Bounds,
  signal: AbortSignal,
): Promise<CopiedCell[][]> {
  const { add, finish } = collector(table, bounds);
  const [first, last] = rowRange(bounds, table.rowCount);
  for (let from = first; from <= last; from += MAX_PAGE_SIZE) {
    const to = Math.min(from + MAX_PAGE_SIZE - 1, last);
    const view = await fetchRows(source, [from, to], signal);
    const lines = placed(view.table?.lines ?? [], from);
    if (!lines.some(([place]) => place === to)) throw new Error('Some of the rows did not come.');
    add(lines);
  }
  return finish();
}
