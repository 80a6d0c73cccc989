import { refusal } from '../load/messages.ts';
import { givenColumns, type TargetColumn, type Written } from '../load/session.ts';
import type { LoadRow } from '../port.ts';
import { reasonShortener } from '../shorten.ts';
import type { Client } from './connection.ts';
import { copyRows } from './copy.ts';
import {
  AMBIGUOUS,
  FAILURES,
  loopSql,
  screenKeysSql,
  STAGE,
  UPDATED_COUNT,
  type Job,
} from './row-by-row-sql.ts';

const FAILURES_PER_FETCH = 2000;

/**
 * Copies the rows into a temporary table, as text. Returns their shapes: each set of columns that
 * some row fills, leaving the others to their defaults.
 */
export async function stageRows(
  client: Client,
  job: Job,
  rows: readonly LoadRow[],
): Promise<Map<string, TargetColumn[]>> {
  const { columns } = job.target;
  const names = ['n integer', 'shape text', ...columns.map(({ index }) => `c${index} text`)];
  await client.query(`
    CREATE TABLE ${STAGE} (${names.join()});
    CREATE TABLE ${FAILURES} ("row" integer, code text, message text, detail text,
      "column" text, "constraint" text)`);

  const shapes = new Map<string, TargetColumn[]>();
  await copyRows(client, STAGE, rows, (row) => {
    const given = givenColumns(job.target, row);
    const shape = given.length === columns.length ? 'all' : given.map((c) => c.index).join();
    shapes.set(shape, given);
    return [String(row.row), shape, ...columns.map(({ index }) => row.cells[index] ?? null)];
  });
  await client.query(`${screenKeysSql(job)}; ANALYZE ${STAGE}`);
  return shapes;
}

export async function dropStage(client: Client): Promise<void> {
  await client.query(`DROP TABLE ${STAGE}, ${FAILURES}`);
}

async function* readFailures(client: Client): AsyncGenerator<Failure> {
  await client.query(`DECLARE almanac_failures NO SCROLL CURSOR FOR SELECT * FROM ${FAILURES}`);
  for (;;) {
    const { rows } = await client.query<Failure>(
      `FETCH ${FAILURES_PER_FETCH} FROM almanac_failures`,
    );
    yield* rows;
    if (rows.length < FAILURES_PER_FETCH) break;
  }
  await client.query('CLOSE almanac_failures');
}

/** Lets the server try each staged row in a subtransaction of its own. */
export async function writeRowByRow(
  client: Client,
  job: Job,
  rows: readonly LoadRow[],
): Promise<Written> {
  const { target } = job;
  await client.query('SET CONSTRAINTS ALL IMMEDIATE');
  await client.query(loopSql(job, await stageRows(client, job, rows)));

  const byNumber = new Map(rows.map((row) => [row.row, row]));
  const shorten = reasonShortener();
  const refused: Written['refused'] = [];
  for await (const failure of readFailures(client)) {
    const row = failure.code === AMBIGUOUS && job.isUpsert && byNumber.get(failure.row);
    const entry = row
      ? { row: row.row, message: refusal.ambiguousKey(target, row) }
      : explain(failure);
    refused.push({ ...entry, message: shorten(entry.message) });
  }
  const counted = await client.query<{ n: number }>(
    `SELECT current_setting('${UPDATED_COUNT}')::int AS n`,
  );
  await dropStage(client);

  const updated = counted.rows[0]?.n ?? 0;
  return { inserted: rows.length - updated - refused.length, updated, refused };
}

/** A row's error, as the server's loop recorded it. Fields that it lacks are empty. */
interface Failure {
  row: number;
  code: string;
  message: string;
  detail: string;
  column: string;
  constraint: string;
}

function explain(failure: Failure): Written['refused'][number] {
  const { row, code, message, detail, column, constraint } = failure;
  const key = /^Key \((.+?)\)=/.exec(detail)?.[1]?.replaceAll('"', '') ?? constraint;
  const parent = /is not present in table "(.+)"\.$/.exec(detail)?.[1];

  if (code === '23505' && key) return { row, message: refusal.duplicate(key) };
  if (code === '23502' && column) return { row, message: refusal.empty(column) };
  if (code === '23514' && constraint) return { row, message: refusal.check(constraint) };
  if (code === '23503') {
    const words = parent ? refusal.missingParent(key, parent) : message;
    return { row, message: words, missingParent: true };
  }
  return { row, message: column ? `${column}: ${message}` : message };
}
