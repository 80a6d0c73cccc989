// The one model of a section's table, which the screen, the mail, the workbook and the PDF all draw.
import { layoutMessages } from '../contracts/layout.ts';
import type { Cell, RowChunk, RowStream } from '../contracts/rows.ts';
import { rowStreamFrom } from '../sheets/row-file/from-cells.ts';
import {
  type Column,
  columnsOf,
  LayoutMismatch,
  openVisible,
  placeOf,
  unlessMismatched,
} from './columns.ts';
import { oncePerPart } from './document.ts';
import { type PivotColumn, pivotOf } from './pivot.ts';
import { type TotalLine, withTotals } from './totals.ts';

export interface Table {
  columns: PivotColumn[];
  rowCount: number;
  /** Of a pivot: how many columns at the left name its rows. */
  keyCount: number | null;
  /** The column with a subtotal for each run of equal values. */
  groupAt: number | null;
  /** The column in which a line of totals has its label. There is none if every column has a total. */
  labelAt: number | null;
  /** Names the totals that are not sums. */
  note: string | null;
  warnings: string[];
  /** The rows alone. */
  openRows(): Promise<RowStream>;
  /** Of a table with an index: its rows and subtotals, from shortly before this row on. */
  linesFrom?(row: number): LaterLines;
}

export interface LaterLines {
  /** How many rows come before them. */
  skipped: number;
  lines: AsyncIterable<RowChunk | TotalLine>;
}

const TOTAL_WORDS = { avg: 'average', min: 'least', max: 'greatest', count: 'number of values' };

export function noteOn(columns: Column[]): string | null {
  const others = columns.flatMap(({ label, total }) =>
    total && total !== 'sum' ? [`${label} is the ${TOTAL_WORDS[total]}`] : [],
  );
  return others.length > 0 ? `In the totals, ${others.join(', and ')}.` : null;
}

function groupPlace(columns: Column[], keyCount: number, name: string): number {
  const place = placeOf(columns.slice(0, keyCount), name);
  if (!columns.some(({ total }) => total)) throw new LayoutMismatch('no column has a total');
  return place;
}

export function labelPlace({
  columns,
  keyCount,
  groupAt,
}: Pick<Table, 'columns' | 'keyCount' | 'groupAt'>): number | null {
  const isFree = (at: number): boolean => at < (keyCount ?? Infinity) && !columns[at]?.total;
  return [...(groupAt === null ? [] : [groupAt]), ...columns.keys()].find(isFree) ?? null;
}

export const tableOf = oncePerPart(async (part): Promise<Table> => {
  const { visible, warnings: found } = await columnsOf(part);
  const { pivot, groupBy } = part.section;
  const warnings = [...found];
  const pivoted =
    pivot &&
    (await unlessMismatched(layoutMessages.noPivot, warnings, () => pivotOf(part, visible, pivot)));
  const { columns = visible, keyCount = visible.length } = pivoted ?? {};
  warnings.push(...(pivoted?.warnings ?? []));
  const groupAt =
    groupBy === null || part.rowCount === 0
      ? null
      : await unlessMismatched(layoutMessages.noSubtotals, warnings, () =>
          groupPlace(columns, keyCount, groupBy),
        );
  return {
    columns,
    rowCount: pivoted?.rows.length ?? (columns.length > 0 ? part.rowCount : 0),
    keyCount: pivoted?.keyCount ?? null,
    groupAt,
    labelAt: labelPlace({ columns, keyCount, groupAt }),
    note: noteOn(columns),
    warnings,
    openRows: async () => (pivoted ? rowStreamFrom(columns, pivoted.rows) : openVisible(part)),
  };
});

/** The rows with their subtotals among them, and the total last, if any column has one. */
export async function openLines(table: Table): Promise<AsyncIterable<RowChunk | TotalLine>> {
  return withTotals(await table.openRows(), table.columns, table.groupAt);
}

async function lastLine(lines: AsyncIterable<RowChunk | TotalLine>): Promise<TotalLine | null> {
  let last = null;
  for await (const line of lines) if ('kind' in line) last = line;
  return last;
}

export const totalOf = oncePerPart(async (part): Promise<TotalLine | null> => {
  const table = await tableOf(part);
  return table.columns.some(({ total }) => total) ? lastLine(await openLines(table)) : null;
});

/** The layout's totals over the query's own rows, by column name. A pivot plays no part. */
export const columnTotalsOf = oncePerPart(async (part): Promise<Record<string, Cell>> => {
  const { visible } = await columnsOf(part);
  if (!visible.some(({ total }) => total)) return {};
  const line = part.section.pivot
    ? await lastLine(withTotals(await openVisible(part), visible, null))
    : await totalOf(part);
  return Object.fromEntries(
    visible.flatMap(({ name, total }, at) => (total ? [[name, line?.cells[at] ?? null]] : [])),
  );
});
