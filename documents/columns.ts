// Lays a section's layout over the columns that its query gave.
import {
  type ColumnLayout,
  layoutMessages,
  type Section,
  type TotalKind,
} from '../contracts/layout.ts';
import {
  type Cell,
  decodeRows,
  isNumeric,
  isTime,
  type ResultColumn,
  type RowStream,
} from '../contracts/rows.ts';
import { columnsNamed, withoutColumns } from '../sheets/row-file/columns.ts';
import { afterLines, asBuffer } from '../sheets/row-file/lines.ts';
import { defaultFormats, isLabel, type Spread, spreadOf, wordsOf } from './default-format.ts';
import { oncePerPart, type Part } from './document.ts';
import { formatNumber, formatTime, isFormat, isPercent, suits } from './excel-format.ts';

const SAMPLE_ROWS = 200;
const SAMPLE_BYTES = 1024 * 1024;
const RATIO_NAME = /\b(pct|percent\w*|ratio|avg|average|mean)\b/;

/** What is known of a column, in a form that can be sent to another thread. */
export interface ColumnFacts extends ResultColumn {
  label: string;
  /** The layout's, if it suits the column's type. */
  format?: string;
  total?: TotalKind;
  /** Its numbers are amounts or counts, and not years or ids. */
  isMeasure: boolean;
  /** It holds percentages or averages, whose sum seldom means anything. */
  isRatio: boolean;
  /** Its first rows all have the same value. */
  isConstant: boolean;
  /** Of its first values, if it holds numbers and has no format. */
  spread: Spread;
}

export interface Column extends ColumnFacts {
  /** A value as a reader sees it. */
  show(cell: string): string;
  /** Values with one key are one group, heading or point. Days that `mmm yyyy` shows alike are so. */
  keyOf(cell: Cell): Cell;
}

export interface Columns {
  /** In the query's order. A template may use a hidden column; nothing else may. */
  all: Column[];
  visible: Column[];
  warnings: string[];
}

export function hiddenPlaces({ columns: layouts }: Section, columns: ResultColumn[]): number[] {
  return layouts.flatMap(({ name, hidden }) => (hidden ? columnsNamed(columns, name) : []));
}

/** The rows without their hidden columns, and otherwise as the query gave them. */
export async function openVisible({ open, section, isArranged }: Part): Promise<RowStream> {
  const stream = await open();
  if (isArranged) return stream;
  return withoutColumns(stream, hiddenPlaces(section, stream.columns));
}

/** The first values of each column that are not NULL. */
async function sampleOf({ columns, chunks }: RowStream): Promise<string[][]> {
  const sample = columns.map((): string[] => []);
  let rows = 0;
  let size = 0;
  for await (const chunk of chunks) {
    const bytes = asBuffer(chunk.bytes);
    const wanted = bytes.subarray(0, afterLines(bytes, Math.min(chunk.rows, SAMPLE_ROWS - rows)));
    for (const row of decodeRows(wanted))
      row.forEach((cell, at) => cell !== null && sample[at]?.push(cell));
    rows += chunk.rows;
    size += wanted.length;
    if (rows >= SAMPLE_ROWS || size > SAMPLE_BYTES) break;
  }
  return sample;
}

function columnOf(
  column: ResultColumn,
  { label, format, total }: Partial<ColumnLayout>,
  sample: string[],
  { section, locale, splitBy }: Part,
): Column {
  const isSummed = total === 'sum' || total === 'avg' || section.pivot?.value === column.name;
  const isKey = column.name.toLowerCase() === splitBy?.toLowerCase();
  const isMeasure = isNumeric(column) && (isSummed || !(isKey || isLabel(column, sample)));
  const facts = {
    ...column,
    label: label ?? column.name,
    format,
    total,
    isMeasure,
    isRatio: isPercent(format) || total === 'avg' || RATIO_NAME.test(wordsOf(column.name)),
    isConstant: new Set(sample).size <= 1,
    spread: spreadOf(isNumeric(column) && !format ? sample : []),
  };
  return columnFrom(facts, locale);
}

export function factsOf({ show: _show, keyOf: _keyOf, ...facts }: Column): ColumnFacts {
  return facts;
}

export function columnFrom(facts: ColumnFacts, locale: string): Column {
  const { format, spread, isMeasure } = facts;
  let show = (cell: string): string => cell;
  if (isNumeric(facts)) {
    const patternFor = format ? () => format : defaultFormats(facts, spread, isMeasure);
    // `007` is a code, which a format would turn into 7.
    show = (cell) => (/^0\d/.test(cell) ? cell : formatNumber(patternFor(cell), cell, locale));
  }
  if (isTime(facts) && format) show = (cell) => formatTime(format, cell, locale);
  return {
    ...facts,
    show,
    keyOf: isTime(facts) && format ? (cell) => cell && show(cell) : (cell) => cell || null,
  };
}

/** Leaves out what cannot apply to this column, and says so. */
function fitted(
  layout: ColumnLayout,
  column: ResultColumn,
  { isTwin, hasValues }: { isTwin: boolean; hasValues: boolean },
  warnings: string[],
): ColumnLayout {
  const { name, format, total } = layout;
  const fits = format === undefined || (isFormat(format) && suits(format, column));
  // SQLite cannot tell the type of a column without values.
  if (!fits && hasValues)
    warnings.push(`The format ${format} does not suit the ${column.type} column "${name}".`);
  if (total && isTwin)
    warnings.push(`The query has more than one column "${name}", so neither has a total.`);
  return { ...layout, format: fits ? format : undefined, total: isTwin ? undefined : total };
}

export const columnsOf = oncePerPart(async (part): Promise<Columns> => {
  const stream = await part.open();
  const { columns } = stream;
  const sample = await sampleOf(stream);
  const warnings: string[] = [];
  const layouts = new Map<number, ColumnLayout>();
  for (const layout of part.section.columns) {
    const places = columnsNamed(columns, layout.name);
    if (places.length === 0) warnings.push(layoutMessages.missingColumn(layout.name));
    for (const place of places) {
      const column = columns[place] as ResultColumn;
      const facts = { isTwin: places.length > 1, hasValues: Boolean(sample[place]?.length) };
      // An entry with the exact name wins over one that differs in case.
      if (layouts.get(place)?.name !== column.name)
        layouts.set(place, fitted(layout, column, facts, warnings));
    }
  }
  const all = columns.map((column, at) =>
    columnOf(column, layouts.get(at) ?? {}, sample[at] ?? [], part),
  );
  const hidden = hiddenPlaces(part.section, columns);
  const visible = all.filter((_, at) => !hidden.includes(at));
  if (visible.length === 0 && hidden.length > 0) warnings.push('Every column is hidden.');
  return { all, visible, warnings: [...new Set(warnings)] };
});

/** A pivot, a subtotal or a chart cannot be made. The message completes "…, because". */
export class LayoutMismatch extends Error {
  override name = 'LayoutMismatch';
}

export function placeOf(columns: Column[], name: string): number {
  const [place, twin] = columnsNamed(columns, name);
  if (place === undefined)
    throw new LayoutMismatch(`the column "${name}" is hidden, or the query does not have it`);
  if (twin !== undefined) throw new LayoutMismatch(`the query has more than one column "${name}"`);
  return place;
}

export function notNumbers({ name }: Column): LayoutMismatch {
  return new LayoutMismatch(`the column "${name}" has a value that is not a number`);
}

/** Gives `null` for work that the layout does not fit, and adds a warning that starts with `loss`. */
export async function unlessMismatched<T>(
  loss: string,
  warnings: string[],
  work: () => T | Promise<T>,
): Promise<T | null> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof LayoutMismatch)) throw error;
    warnings.push(`${loss}, because ${error.message}.`);
    return null;
  }
}

/** Completes a sentence that says which rows were added up. */
export function ratioCaveat({ label }: Column): string {
  return `are added up, though ${label} looks like a percentage or an average. Work it out in the query instead.`;
}
