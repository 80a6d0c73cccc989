import { HASH_DIGITS, type RowHashes } from '../load/session.ts';
import { backtickName } from '../names.ts';
import type { LoadRow } from '../port.ts';
import { inBatches } from './batches.ts';
import { run, type Connection } from './connection.ts';
import { joinSql, keyFilter, type Job } from './statements.ts';

/** A computed column only repeats the others, or the clock. */
const READABLE = `
  SELECT column_name, data_type FROM information_schema.columns
  WHERE table_schema = ? AND table_name = ? AND find_in_set('select', privileges)
    AND extra NOT REGEXP '(VIRTUAL|STORED) GENERATED'
  ORDER BY ordinal_position`;

async function hashSql(connection: Connection, { table }: Job): Promise<string> {
  const values = [table.schema, table.ownName];
  const columns = await run<[string, string][]>(connection, {
    sql: READABLE,
    values,
    rowsAsArray: true,
  });
  const parts = columns.map(([name, type]) => {
    // As text, a FLOAT shows only six of its digits.
    const value = `t.${backtickName(name)}${type === 'float' ? ' + 0e0' : ''}`;
    return `coalesce(sha2(${value}, 256), '')`;
  });
  const digits = `left(sha2(concat_ws(',', ${parts.join()}), 256), ${HASH_DIGITS})`;
  return `cast(conv(${digits}, 16, 10) AS unsigned)`;
}

export async function hashMatches(
  connection: Connection,
  job: Job,
  rows: readonly LoadRow[],
): Promise<RowHashes> {
  const hash = await hashSql(connection, job);
  const hashes: RowHashes = new Map();

  async function hashBatch(batch: readonly LoadRow[]): Promise<void> {
    const sql = `SELECT s.n, sum(${hash}) FROM ${joinSql(job, job.target.keys, batch)}
      WHERE ${keyFilter(job, batch)} GROUP BY s.n FOR UPDATE`;
    const found = await run<[string, string][]>(connection, { sql, rowsAsArray: true });
    for (const [row, sum] of found) hashes.set(Number(row), BigInt(sum));
  }

  // A key that the server cannot compare matches nothing, and is refused when it is written.
  await inBatches(rows, hashBatch, () => {});
  return hashes;
}
