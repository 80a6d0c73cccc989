import { MAX_SHOWN_MESSAGE_LENGTH, MAX_SHOWN_VALUE_LENGTH } from '../contracts/limits.ts';
import { shorten } from '../contracts/shorten.ts';
import type { Proposal } from '../contracts/upload-rules.ts';
import { inferType, strayText } from './convert/infer-type.ts';
import { markMisshapenRows } from './convert/row-shapes.ts';
import { markTotals } from './convert/totals.ts';
import { type GridRow, holdsValue, type RawCell, textOf } from './read/grid.ts';
import { numberRepeats, titleKey } from './read/header.ts';
import { readTable } from './read/read-table.ts';
import { noRows, quoted } from './read/refusals.ts';
import type { FileLimits, ReadOptions } from './upload-types.ts';

/** Leaves room for a number within PostgreSQL's 63 characters. */
const LONGEST_NAME = 58;
const EXAMPLES = 3;
/** A shortened title would match no column, so a longer one is not proposed. */
const LONGEST_TITLE = MAX_SHOWN_MESSAGE_LENGTH;

function columnName(title: string, taken: Set<string>): string {
  const words = title
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replaceAll('%', ' percent ')
    .replaceAll('ß', 'ss')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const base = (words?.join('_') ?? 'field').replace(/^(?=\d)/, 'field_').slice(0, LONGEST_NAME);
  let name = base;
  for (let copy = 2; taken.has(name); copy++) name = `${base}_${copy}`;
  taken.add(name);
  return name;
}

function exampleOf(cell: RawCell): string {
  return shorten(textOf(cell), MAX_SHOWN_VALUE_LENGTH);
}

function leftOutWarning(rows: GridRow[]): string | undefined {
  const leftOut = rows.filter((row) => row.fault);
  const [first] = leftOut;
  return (
    first &&
    `Some rows were not used for the proposal (${leftOut.length}, from row ${first.number}). ${first.fault}.`
  );
}

/** Names the value that alone, or with a few others, makes text of a column of amounts or dates. */
function strayWarning(title: string, records: GridRow[], position: number): string | undefined {
  const index = strayText(records.map((row) => row.cells[position]));
  const row = records[index];
  return (
    row &&
    `${quoted(title)} is proposed as text because of ${quoted(textOf(row.cells[position]))} in row ${row.number}. Most of its values are numbers or dates.`
  );
}

/** Draws column names and types from a sample file, for the user to correct. */
export async function proposeMapping(
  bytes: Uint8Array,
  fileName: string,
  options: ReadOptions,
  limits: FileLimits,
): Promise<Proposal> {
  const table = await readTable(bytes, undefined, options, limits);
  if (table.positions.length === 0) throw noRows(`${fileName} has no column titles.`);
  markMisshapenRows(table, options);
  markTotals(table.rows, options.decimalMark ?? (table.detected.separator === ';' ? ',' : '.'));
  const records = table.rows.filter((row) => !row.fault);
  const taken = new Set<string>();
  const titles = numberRepeats(table.header.cells.map(textOf), titleKey);
  const warnings = [...table.warnings, leftOutWarning(table.rows)];
  const columns = table.positions.flatMap((position) => {
    const title = (titles[position] ?? '').replace(/\s+/g, ' ').trim();
    if (title.length > LONGEST_TITLE) {
      const limit = LONGEST_TITLE.toLocaleString('en-US');
      warnings.push(`${quoted(title)} is left out, since its title has over ${limit} characters.`);
      return [];
    }
    const all = records.map((row) => row.cells[position]);
    const cells = all.filter(holdsValue);
    const dataType = inferType(cells);
    if (dataType === 'text') warnings.push(strayWarning(title, records, position));
    return {
      title,
      column: columnName(title, taken),
      dataType,
      examples: [...new Set(cells.slice(0, 50).map(exampleOf))].slice(0, EXAMPLES),
      required: all.length > 0 && all.every((cell) => textOf(cell).trim() !== ''),
    };
  });
  if (records.length === 0) {
    warnings.push('The sample has no rows below its titles, so every column is proposed as text.');
  }
  return {
    columns,
    detected: table.detected,
    warnings: warnings.filter((warning) => warning !== undefined),
  };
}
