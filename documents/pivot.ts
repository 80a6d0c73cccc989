import { counted } from '../contracts/counted.ts';
import type { Pivot } from '../contracts/layout.ts';
import { MAX_PIVOT_BYTES, MAX_PIVOT_CELLS, MAX_PIVOT_COLUMNS } from '../contracts/limits.ts';
import { type Cell, isNumeric } from '../contracts/rows.ts';
import { columnsNamed, forEachRow } from '../sheets/row-file/columns.ts';
import { type Axis, axisOf, type Tick } from './axis.ts';
import {
  type Column,
  LayoutMismatch,
  notNumbers,
  openVisible,
  placeOf,
  ratioCaveat,
} from './columns.ts';
import type { Part } from './document.ts';
import { isNumber, plus, type Sum, sumOf, sumText } from './numbers.ts';

export interface PivotColumn extends Column {
  /** Set on the last column, which holds each row's sum of the columns from this place up to it. */
  addsUpFrom?: number;
}

export interface Pivoted {
  columns: PivotColumn[];
  rows: Cell[][];
  /** How many columns at the left come from the query as they are. */
  keyCount: number;
  warnings: string[];
}

interface PivotRow {
  keys: Cell[];
  sums: Map<Tick, Sum>;
  last?: Tick;
  /** Some cell is the sum of several of the query's rows. */
  hasSums?: boolean;
}

interface Places {
  across: number;
  value: number;
  keys: number[];
}

/** Rows with the same key meet in one row of the pivot. `places` are of the columns that name it. */
export function pivotRowKey(columns: Column[], places: number[], cells: Cell[]): string {
  return JSON.stringify(places.map((at) => columns[at]?.keyOf(cells[at] ?? null)));
}

/** The places of the columns that name a pivot's rows. */
export function namingPlaces(columns: Column[], pivot: Pivot): number[] {
  const spent = [placeOf(columns, pivot.across), placeOf(columns, pivot.value)];
  return [...columns.keys()].filter((at) => !spent.includes(at));
}

function checkSize(axis: Axis, rows: number, keyBytes: number, { name }: Column): void {
  if (axis.size() > MAX_PIVOT_COLUMNS)
    throw new LayoutMismatch(`"${name}" has more than ${counted(MAX_PIVOT_COLUMNS, 'value')}`);
  if (rows * axis.size() > MAX_PIVOT_CELLS)
    throw new LayoutMismatch(`it would have more than ${counted(MAX_PIVOT_CELLS, 'cell')}`);
  if (keyBytes > MAX_PIVOT_BYTES)
    throw new LayoutMismatch(`its rows would take more than ${MAX_PIVOT_BYTES / 1024 ** 2} MB`);
}

async function sumRows(
  part: Part,
  columns: Column[],
  places: Places,
  axis: Axis,
): Promise<PivotRow[]> {
  const [across, value] = [columns[places.across], columns[places.value]] as [Column, Column];
  const rows = new Map<string, PivotRow>();
  let keyBytes = 0;
  for await (const { bytes } of (await openVisible(part)).chunks) {
    forEachRow(bytes, [...columns.keys()], (cells) => {
      const keys = places.keys.map((at) => cells[at] ?? null);
      const key = pivotRowKey(columns, places.keys, cells);
      const heading = cells[places.across] ?? null;
      let row = rows.get(key);
      let tick = axis.find(heading);
      if (!row || !tick) {
        keyBytes += (row ? 0 : key.length) + (tick ? 0 : (heading?.length ?? 0));
        rows.set(key, (row ??= { keys, sums: new Map() }));
        tick ??= axis.add(heading);
        checkSize(axis, rows.size, keyBytes, across);
      }
      if (row.last && row.last !== tick && !row.sums.has(tick)) tick.follows.add(row.last);
      row.last = tick;
      const amount = cells[places.value] ?? null;
      if (amount === null) return;
      if (!isNumeric(value) || !isNumber(amount)) throw notNumbers(value);
      row.hasSums ||= row.sums.has(tick);
      row.sums.set(tick, plus(row.sums.get(tick), amount));
    });
  }
  return [...rows.values()];
}

/** The query may be sorted by month first. A group's rows must still stand together. */
function together(rows: PivotRow[], keyColumns: Column[], groupBy: string | null): PivotRow[] {
  const [groupAt] = groupBy === null ? [] : columnsNamed(keyColumns, groupBy);
  if (groupAt === undefined) return rows;
  const groups = new Map<Cell | undefined, PivotRow[]>();
  for (const row of rows) {
    const key = keyColumns[groupAt]?.keyOf(row.keys[groupAt] ?? null);
    const group = groups.get(key);
    if (group) group.push(row);
    else groups.set(key, [row]);
  }
  return [...groups.values()].flat();
}

/** One row for each combination of the other visible columns. Throws `LayoutMismatch`. */
export async function pivotOf(part: Part, columns: Column[], pivot: Pivot): Promise<Pivoted> {
  const [across, value] = [placeOf(columns, pivot.across), placeOf(columns, pivot.value)];
  const keys = namingPlaces(columns, pivot);
  const axis = axisOf(columns[across] as Column, part.locale);
  const summed = await sumRows(part, columns, { across, value, keys }, axis);

  // Any total but the sum of `value` would differ from the same total of the query's rows.
  const source = columns[value] as Column;
  const total = source.total === 'sum' ? source.total : undefined;
  const warnings = columns
    .filter((column) => column.total && (column !== source || !total))
    .map(({ name }) => `The column "${name}" has no total, because a pivot only sums its values.`);
  if (source.isRatio && summed.some(({ hasSums }) => hasSums))
    warnings.push(`Rows that meet in one cell of the pivot ${ratioCaveat(source)}`);
  const keyColumns = keys.map((at) => ({ ...(columns[at] as Column), total: undefined }));
  const ticks = axis.inOrder();
  const sums = axis.labelsOf(ticks).map((label): PivotColumn => ({ ...source, label, total }));
  const hasRowTotal = total !== undefined && ticks.length > 0;
  if (hasRowTotal) sums.push({ ...source, label: 'Total', addsUpFrom: keys.length });

  const rows = together(summed, keyColumns, part.section.groupBy).map((row) => {
    const cells = ticks.map((tick) => sumText(row.sums.get(tick)));
    return [...row.keys, ...cells, ...(hasRowTotal ? [sumOf(cells)] : [])];
  });
  return { columns: [...keyColumns, ...sums], rows, keyCount: keys.length, warnings };
}
