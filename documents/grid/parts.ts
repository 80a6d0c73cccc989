// A section's rows after a sort and a filter, as a part that views and files are made of like any other.
import type { GridQuery } from '../../contracts/grid.ts';
import type { Pivot } from '../../contracts/layout.ts';
import { decodeRows, type RowStream } from '../../contracts/rows.ts';
import { type Column, columnsOf } from '../columns.ts';
import { wordsOf } from '../default-format.ts';
import type { Part } from '../document.ts';
import { linksOf } from '../links.ts';
import { namingPlaces, pivotRowKey } from '../pivot.ts';
import { labelPlace, noteOn, type Table, tableOf, totalOf } from '../table.ts';
import { shapeOf } from '../view.ts';
import { type Arrangement, linesFrom, rowsFrom } from './blocks.ts';
import { filterNotes } from './describe.ts';
import { isFiltered, type Plan, planOf } from './plan.ts';

/** Carries out a plan on these rows: the part's own, or its pivot's. */
export type Arranger = (
  plan: Plan,
  source: { isPivot: boolean; rowCount: number; open(): Promise<RowStream> },
) => Promise<Arrangement>;

export interface Arranged {
  table: Table;
  arrangement: Arrangement;
}

const NEVER_SUMMED =
  /\b(rate|rank|max|maximum|min|minimum|largest|smallest|highest|lowest|median|distinct|unique)\b/;
const SUMS_LABEL = 'Plain sums';
const SUMS_NOTE = 'The report defines no totals, so these are plain sums of the columns.';

function isAmount({ name, isMeasure, isRatio }: Column): boolean {
  const words = wordsOf(name);
  const isUnitPrice = /\bprices?\b/.test(words) && !/\b(total|sum)\b/.test(words);
  return isMeasure && !isRatio && !isUnitPrice && !NEVER_SUMMED.test(words);
}

async function hasOwnTotal(part: Part): Promise<boolean> {
  return (await columnsOf(part)).visible.some(({ total }) => total);
}

/** The query's visible columns, without a pivot or subtotals. */
async function flatTable(part: Part): Promise<Table> {
  const { visible: columns, warnings } = await columnsOf(part);
  const shape = { columns, keyCount: null, groupAt: null };
  return {
    ...shape,
    rowCount: part.rowCount,
    labelAt: labelPlace(shape),
    note: noteOn(columns),
    warnings,
    openRows: part.open,
  };
}

/** Sums the amounts, if the layout has no total. */
async function withSums(part: Part, table: Table): Promise<Table> {
  if (await hasOwnTotal(part)) return table;
  const columns = table.columns.map((column, at): Column => {
    const isSummed = at >= (table.keyCount ?? 0) && isAmount(column);
    return isSummed ? { ...column, total: 'sum' } : column;
  });
  return { ...table, columns, note: SUMS_NOTE };
}

async function carriedOut(
  part: Part,
  table: Table,
  query: GridQuery,
  arranger: Arranger,
  behind?: Plan['behind'],
): Promise<Arranged> {
  const { all, visible } = await columnsOf(part);
  const isPivot = table.keyCount !== null;
  const shown = new Set(visible);
  const hidden = isPivot ? [] : all.flatMap((column, at) => (shown.has(column) ? [] : [at]));
  const plan = { ...planOf(table, query, { locale: part.locale, hidden }), behind };
  const open = isPivot ? table.openRows : part.open;
  const arrangement = await arranger(plan, { isPivot, rowCount: table.rowCount, open });

  const { columns, keyCount } = table;
  const { groupAt } = plan;
  const lost = groupAt === null ? columns[table.groupAt ?? -1] : undefined;
  const notes = [
    table.note,
    lost &&
      `The subtotals by ${lost.label} are left out while the rows are sorted by another column.`,
  ];
  const resultColumns = columns.map(({ name, type, scale, holdsNumbers }) => ({
    name,
    type,
    scale,
    holdsNumbers,
  }));
  return {
    arrangement,
    table: {
      ...table,
      rowCount: arrangement.rowCount,
      groupAt,
      labelAt: labelPlace({ columns, keyCount, groupAt }),
      note: notes.filter(Boolean).join(' ') || null,
      openRows: async () => ({ columns: resultColumns, chunks: rowsFrom(arrangement, 0).chunks }),
      linesFrom: (row) => linesFrom(arrangement, row),
    },
  };
}

/** Its formats, measures and links are those of the whole result, whatever rows are left. */
async function partFrom(whole: Part, { table, arrangement }: Arranged): Promise<Part> {
  const part = { ...whole, rowCount: table.rowCount, isArranged: true, open: table.openRows };
  columnsOf.preset(part, await columnsOf(whole));
  tableOf.preset(part, table);
  const { total } = arrangement;
  const isOwn = await hasOwnTotal(whole);
  totalOf.preset(part, total && !isOwn ? { ...total, label: SUMS_LABEL } : total);
  return part;
}

/** The stored rows, by the query's own columns. A pivot and groups play no part. */
export async function arrangedRows(
  part: Part,
  query: GridQuery,
  arranger: Arranger,
): Promise<Arranged> {
  const flat = await flatTable(part);
  const table = (query.sort ?? query.filter) ? await withSums(part, flat) : flat;
  return carriedOut(part, table, query, arranger);
}

async function shownTable(part: Part, query: GridQuery): Promise<Table> {
  const hasTable = part.section.show === 'table' || (await shapeOf(part)).hasTable;
  const table = await (hasTable ? tableOf(part) : flatTable(part));
  return query.filter ? withSums(part, table) : table;
}

async function rowKeysOf({ columns, keyCount, openRows }: Table): Promise<string[]> {
  const places = [...columns.keys()].slice(0, keyCount ?? 0);
  const keys: string[] = [];
  for await (const { bytes } of (await openRows()).chunks)
    for (const row of decodeRows(bytes)) keys.push(pivotRowKey(columns, places, row));
  return keys;
}

async function arrangedShown(part: Part, query: GridQuery, arranger: Arranger): Promise<Arranged> {
  const shown = await carriedOut(part, await shownTable(part, query), query, arranger);
  if (shown.table.keyCount === null) return shown;
  const flat = await flatTable(part);
  const behind = {
    places: namingPlaces(flat.columns, part.section.pivot as Pivot),
    rowKeys: await rowKeysOf(shown.table),
    isOrdered: query.sort !== undefined,
  };
  return carriedOut(part, flat, {}, arranger, behind);
}

/** The stored rows that the section's table shows, or that its pivot's rows are the sums of. */
export async function rowsShown(part: Part, query: GridQuery, arranger: Arranger): Promise<Part> {
  return partFrom(part, await arrangedShown(part, query, arranger));
}

/** The section as it is shown. Its chart follows the filter, and not the sort. */
export async function arrangedPart(
  whole: Part,
  query: GridQuery,
  arranger: Arranger,
): Promise<Part> {
  const table = await shownTable(whole, query);
  const shown = await carriedOut(whole, table, query, arranger);
  const part = await partFrom(whole, shown);
  if (isFiltered(query))
    part.filterNotes = filterNotes(shown.table, table.rowCount, query.filter ?? {}, whole.locale);
  const shape = await shapeOf(whole);
  if (shape.hasTable) linksOf.preset(part, await linksOf(whole));
  const isRedrawn = shape.chart !== null && isFiltered(query);
  shapeOf.preset(part, isRedrawn ? await filteredShape(whole, query, arranger) : shape);
  return part;
}

/** By the rows that they were drawn from, so that each page does not draw them again. */
const filteredShapes = new WeakMap<Arrangement, ReturnType<typeof shapeOf>>();

async function filteredShape(
  whole: Part,
  { filter }: GridQuery,
  arranger: Arranger,
): ReturnType<typeof shapeOf> {
  const rows = await arrangedShown(whole, { filter }, arranger);
  const known = await filteredShapes.get(rows.arrangement)?.catch(() => undefined);
  if (known) return known;
  const drawing = partFrom(whole, rows).then(shapeOf);
  filteredShapes.set(rows.arrangement, drawing);
  return drawing;
}
