import type { DecimalMark } from '../../contracts/upload-rules.ts';
import { type GridRow, holdsValue } from '../read/grid.ts';
import { amountOf } from './running-sums.ts';

const MOST_LEVELS = 5;

type AmountIn = (row: GridRow) => number;
/** A group's own row, then the rows in it. */
type Group = [head: GridRow, ...members: GridRow[]];

const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= 0.01 + Math.abs(b) * 1e-9;

/** Cuts all the rows into groups, in each of which every level below the head adds up to it. */
function groupsOf(rows: GridRow[], amountIn: AmountIn, levels: number): Group[] | undefined {
  const groups: Group[] = [];
  let open = 0;
  for (const row of rows) {
    const amount = amountIn(row);
    const group = groups.at(-1);
    if (group && (amount === 0 || !isNear(open, 0))) {
      group.push(row);
      open -= amount;
    } else {
      groups.push([row]);
      open = amount * (levels - 1);
    }
  }
  return isNear(open, 0) && groups.some((group) => group.length > 2) ? groups : undefined;
}

function headsOf(rows: GridRow[], amountIn: AmountIn, levels: number): GridRow[] | undefined {
  if (levels === 1) return [];
  const groups = groupsOf(rows, amountIn, levels);
  const members = groups?.flatMap((group) => group.slice(1));
  const inner = members && headsOf(members, amountIn, levels - 1);
  return groups && inner && [...groups.map(([head]) => head), ...inner];
}

/** In an outline, the groups' rows are blank in a column that every other row fills. */
function isOutline(rows: GridRow[], heads: GridRow[], column: number): boolean {
  const isHead = new Set(heads);
  return rows.every((row) => holdsValue(row.cells[column]) !== isHead.has(row));
}

/**
 * Finds a pivot table's subtotal rows, which have an ordinary name and no word such as "Total".
 * They are recognised because all the rows add up to a multiple of the grand total, or because the
 * table is laid out as an outline.
 */
export function groupRows(
  rows: GridRow[],
  grandTotal: GridRow | undefined,
  mark: DecimalMark,
): GridRow[] {
  const [first, second] = rows;
  const column = (grandTotal ?? first)?.cells.findLastIndex((cell) => amountOf(cell, mark)) ?? -1;
  if (!first || !second || column < 0) return [];
  const amountIn: AmountIn = (row) => amountOf(row.cells[column], mark) ?? 0;

  if (grandTotal) {
    const times = rows.reduce((sum, row) => sum + amountIn(row), 0) / amountIn(grandTotal);
    const levels = Math.round(times);
    if (levels < 2 || levels > MOST_LEVELS || Math.abs(times - levels) > 1e-6) return [];
    return headsOf(rows, amountIn, levels) ?? headsOf(rows.toReversed(), amountIn, levels) ?? [];
  }
  const blank = second.cells.findIndex(
    (cell, at) => holdsValue(cell) && !holdsValue(first.cells[at]),
  );
  const heads = blank < 0 ? undefined : headsOf(rows, amountIn, 2);
  return heads && heads.length > 1 && isOutline(rows, heads, blank) ? heads : [];
}
