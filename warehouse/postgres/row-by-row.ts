import { refusal } from '../load/messages.ts';
import { givenColumns, type TargetColumn, type Written } from '../load/session.ts';
import type { LoadRow } from '../port.ts';
import type { Client } from './connection.ts';
import { copyRows } from './copy.ts';
import { explain, type Failure } from './refusals.ts';
import { AMBIGUOUS, FAILURES, loopSql, screenKeysSql, STAGE, TALLY, type Job } from './row-loop.ts';

/** Stages the rows as text, and lets the server try each in a subtransaction of its own. */
export async function writeRowByRow(
  client: Client,
  job: Job,
  rows: readonly LoadRow[],
): Promise<Written> {
  const { target } = job;
  const cells = target.columns.map(({ index }) => `c${index} text`);
  await client.query(`
    SET CONSTRAINTS ALL IMMEDIATE;
    CREATE TABLE ${STAGE} (n integer, shape text, ${cells.join()});
    CREATE TABLE ${FAILURES} ("row" integer, code text, message text, detail text,
      "column" text, "constraint" text)`);

  // A row's shape is the columns that it gives, as against those left to their defaults.
  const shapes = new Map<string, TargetColumn[]>();
  await copyRows(client, STAGE, rows, (row) => {
    const given = givenColumns(target, row);
    const shape = given.length === row.cells.length ? 'all' : given.map((c) => c.index).join();
    shapes.set(shape, given);
    return [String(row.row), shape, ...row.cells];
  });
  await client.query(`${screenKeysSql(job)}; ANALYZE ${STAGE}; ${loopSql(job, shapes)}`);

  const failures = await client.query<Failure>(`SELECT * FROM ${FAILURES}`);
  const tally = await client.query<{ n: number }>(`SELECT current_setting('${TALLY}')::int AS n`);
  await client.query(`DROP TABLE ${STAGE}, ${FAILURES}`);

  const byNumber = new Map(rows.map((row) => [row.row, row]));
  const refused = failures.rows.map((failure) => {
    const row = failure.code === AMBIGUOUS && job.isUpsert && byNumber.get(failure.row);
    return row ? { row: row.row, message: refusal.ambiguousKey(target, row) } : explain(failure);
  });
  const updated = tally.rows[0]?.n ?? 0;
  return { inserted: rows.length - updated - refused.length, updated, refused };
}
