import type { Range } from '@e965/xlsx';
import { sizeOf } from './budget.ts';
import { type CountBytes, type GridRow, holdsValue } from './grid.ts';
import { tooLarge } from './refusals.ts';

const MAX_MERGED_CELLS = 5_000_000;

/** Marks the cells that merged ranges cover, in the rows that hold values of their own. */
export function markMerges(rows: GridRow[], merges: Range[], countBytes: CountBytes): GridRow[] {
  if (merges.length === 0) return rows;
  const positions = new Map(rows.map((row, position) => [row.number - 1, position]));
  let covered = 0;
  for (const { s: start, e: end } of merges) {
    const top = positions.get(start.r) ?? rows.length;
    const above = rows[top]?.cells[start.c];
    if (!holdsValue(above)) continue;
    for (let position = top; position < rows.length; position++) {
      const row = rows[position];
      if (!row || row.number - 1 > end.r) break;
      covered += Math.max(1, end.c - start.c + 1);
      if (covered > MAX_MERGED_CELLS) {
        throw tooLarge(
          `The sheet has more than ${MAX_MERGED_CELLS.toLocaleString('en-US')} merged cells, which is the limit.`,
        );
      }
      countBytes(Math.max(0, end.c + 1 - row.cells.length) + (position > top ? sizeOf(above) : 0));
      if (position > top) row.cells[start.c] = { kind: 'merged', above };
      for (let column = start.c + 1; column <= end.c; column++) {
        row.cells[column] = { kind: 'merged', above: undefined };
      }
    }
  }
  return rows;
}
