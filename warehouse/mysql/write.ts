import { refusal } from '../load/messages.ts';
import type { Written } from '../load/session.ts';
import type { LoadRow } from '../port.ts';
import { inBatches } from './batches.ts';
import { run, type Connection, type ServerError } from './connection.ts';
import { roundedJson } from './json-numbers.ts';
import { unknownLabels } from './labels.ts';
import { insertSql, matchSql, updateSql, type Job } from './statements.ts';

const NO_PARENT = 1452;
const LACKING_CHARSET = [
  /^Illegal mix of collations \(([^_]+)_/,
  /^Cannot convert string .* to (\w+)$/s,
  /^Conversion from collation \w+ into ([^_]+)_/,
];

export async function writeRows(
  connection: Connection,
  job: Job,
  isUpsert: boolean,
  rows: readonly LoadRow[],
): Promise<Written> {
  const indexes = await uniqueIndexes(connection, job);
  const refused = new Map<number, Written['refused'][number]>();
  const refuse = (given: LoadRow, error: ServerError): void => {
    const message = explainJoin(error, job, given);
    const reason = message ? { message } : explain(error, indexes);
    refused.set(given.row, { row: given.row, ...reason });
  };
  const remaining = (): LoadRow[] => rows.filter(({ row }) => !refused.has(row));

  const misread = [...unknownLabels(job.target, rows), ...roundedJson(job.target, rows)];
  for (const entry of misread) refused.set(entry.row, entry);

  const matches = new Map<number, number>();
  async function match(batch: readonly LoadRow[]): Promise<void> {
    const found = await run<{ n: string; matches: string }[]>(connection, matchSql(job, batch));
    for (const entry of found) matches.set(Number(entry.n), Number(entry.matches));
  }
  if (isUpsert) await inBatches(remaining(), match, refuse);
  for (const row of remaining().filter(({ row }) => (matches.get(row) ?? 0) > 1)) {
    refused.set(row.row, { row: row.row, message: refusal.ambiguousKey(job.target, row) });
  }

  async function store(isKnown: boolean, sqlOf: typeof insertSql): Promise<number> {
    const chosen = remaining().filter(({ row }) => matches.has(row) === isKnown);
    await inBatches(chosen, (batch) => run(connection, sqlOf(job, batch)), refuse);
    return chosen.filter(({ row }) => !refused.has(row)).length;
  }
  const updated = await store(true, updateSql);
  const inserted = await store(false, insertSql);
  return { inserted, updated, refused: [...refused.values()] };
}

/** The columns of each unique index, since the server's error names only the index. */
async function uniqueIndexes(connection: Connection, { table }: Job): Promise<Map<string, string>> {
  const sql = `SELECT index_name, group_concat(column_name ORDER BY seq_in_index SEPARATOR ', ')
    FROM information_schema.statistics WHERE table_schema = ? AND table_name = ? AND NOT non_unique
    GROUP BY index_name`;
  const values = [table.schema, table.ownName];
  return new Map(await run<[string, string][]>(connection, { sql, values, rowsAsArray: true }));
}

/** A value that fails in the join of an upsert is reported without its column's name. */
function explainJoin(
  { message }: ServerError,
  { target }: Job,
  { cells }: LoadRow,
): string | undefined {
  const [, fault, index] = /^(.*) for column \W*\(temporary\)\W*c(\d+)/s.exec(message) ?? [];
  if (fault) return `${target.columns[Number(index)]?.name}: ${fault}`;
  const charset = LACKING_CHARSET.map((form) => form.exec(message)?.[1]).find(Boolean);
  const suspects = target.columns.filter((column) => /\P{ASCII}/u.test(cells[column.index] ?? ''));
  if (!charset || suspects.length === 0) return undefined;
  return `${suspects.map(({ name }) => name).join(' or ')} holds a character that ${charset} lacks`;
}

function explain(
  { errno, message }: ServerError,
  indexes: Map<string, string>,
): { message: string; missingParent?: boolean } {
  const plain = message.replaceAll('`', '').replace(/ at row \d+$/, '');
  const index = /^Duplicate entry .* for key '(?:.*\.)?(.+)'$/s.exec(plain)?.[1];
  const empty = /^(?:Column|Field) '(.+)' (?:cannot be null|doesn't have a default)/.exec(
    plain,
  )?.[1];
  const check = /^(?:CONSTRAINT (.+) failed for|Check constraint '(.+)' is violated)/.exec(plain);
  const [, key, parent] = /FOREIGN KEY \((.+?)\) REFERENCES (.+?) \(/.exec(plain) ?? [];

  if (index) return { message: refusal.duplicate(indexes.get(index) ?? index) };
  if (empty) return { message: refusal.empty(empty) };
  if (check) return { message: refusal.check(check[1] ?? check[2] ?? '') };
  if (errno !== NO_PARENT) return { message: plain };
  return {
    message: key && parent ? refusal.missingParent(key, parent) : plain,
    missingParent: true,
  };
}
