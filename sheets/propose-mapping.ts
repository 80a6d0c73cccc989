import type { Proposal } from '../contracts/upload-rules.ts';
import { inferType } from './convert/infer-type.ts';
import { markMisshapenRows } from './convert/row-shapes.ts';
import { markTotals } from './convert/totals.ts';
import { holdsValue, textOf } from './read/grid.ts';
import { titleKey } from './read/header.ts';
import { readTable } from './read/read-table.ts';
import { noRows } from './read/refusals.ts';
import { numberRepeats } from './read/repeated-titles.ts';
import type { FileLimits, ReadOptions } from './upload-types.ts';

/** Leaves room for a number within PostgreSQL's 63 characters. */
const LONGEST_NAME = 58;
const EXAMPLES = 3;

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

/** Draws column names and types from a sample file, for the user to correct. */
export async function proposeMapping(
  bytes: Uint8Array,
  fileName: string,
  options: ReadOptions,
  limits: FileLimits,
): Promise<Proposal> {
  const table = await readTable(bytes, undefined, options, limits);
  if (table.positions.length === 0) throw noRows(`${fileName} has no column titles.`);
  markMisshapenRows(table);
  markTotals(table.rows, options.decimalMark ?? (table.detected.separator === ';' ? ',' : '.'));
  const records = table.rows.filter((row) => !row.fault);
  const taken = new Set<string>();
  const titles = numberRepeats(table.header.cells.map(textOf), titleKey);
  const columns = table.positions.map((position) => {
    const title = (titles[position] ?? '').replace(/\s+/g, ' ').trim();
    const cells = records.map((row) => row.cells[position]).filter(holdsValue);
    const examples = [...new Set(cells.slice(0, 50).map(textOf))].slice(0, EXAMPLES);
    return { title, column: columnName(title, taken), dataType: inferType(cells), examples };
  });
  return { columns, detected: table.detected };
}
