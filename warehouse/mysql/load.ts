import mysql from 'mysql2';
import { LoadError } from '../errors.ts';
import {
  type LoadSession,
  LOCK_WAIT_SECONDS,
  type Removed,
  requireTable,
  SAMPLE_ROWS,
  targetOf,
} from '../load/session.ts';
import { backtickName } from '../names.ts';
import type { LoadRequest, LoadRow } from '../port.ts';
import type { Account } from '../url.ts';
import { inBatches, isUnconvertible } from './batches.ts';
import { rowWriter } from './cells.ts';
import {
  ALL_ROWS,
  connect,
  type Connection,
  disconnect,
  orLoadError,
  productOf,
  run,
} from './connection.ts';
import { hashMatches } from './row-hashes.ts';
import { findRelation, type Relation } from './schema.ts';
import { sampleSql } from './size-limits.ts';
import { keyFilter, type Job } from './statements.ts';
import { useOffset } from './time-zone.ts';
import { writeRows } from './write.ts';

/** Without strict mode the server cuts and zeroes bad values, with only a warning. */
const SETTINGS = `
  SET NAMES utf8mb4, foreign_key_checks = 1, unique_checks = 1, sql_safe_updates = 0,
    sql_select_limit = ${ALL_ROWS}, sql_big_selects = 1,
    sql_mode = 'STRICT_ALL_TABLES,NO_ZERO_DATE,NO_ZERO_IN_DATE,NO_AUTO_VALUE_ON_ZERO',
    innodb_lock_wait_timeout = ${LOCK_WAIT_SECONDS}, lock_wait_timeout = ${LOCK_WAIT_SECONDS}`;

const CASCADES = `
  SELECT DISTINCT table_name FROM information_schema.referential_constraints
  WHERE unique_constraint_schema = ? AND referenced_table_name = ?
    AND (constraint_schema, table_name) <> (unique_constraint_schema, referenced_table_name)
    AND delete_rule NOT IN ('RESTRICT', 'NO ACTION')`;

export async function beginLoad(account: Account, request: LoadRequest): Promise<LoadSession> {
  const connection = await connect(account);
  try {
    return await orLoadError(() => openSession(connection, request));
  } catch (error) {
    await disconnect(connection);
    throw error;
  }
}

async function openSession(connection: Connection, request: LoadRequest): Promise<LoadSession> {
  await run(connection, SETTINGS);
  const clock = await useOffset(connection, request.timeZone ?? 'UTC');
  const table = requireTable(await findRelation(connection, request.table), request.table);
  if (!table.isTransactional) {
    throw new LoadError(
      `${table.name} uses the ${table.engine} engine, which cannot roll back. Uploads need InnoDB`,
    );
  }
  const job = { table, target: targetOf(table, request), clock };
  // No text equals a JSON document there, so no row would ever match.
  const jsonKey = job.target.keys.find(({ declaredType }) => declaredType === 'json');
  if (jsonKey) throw new LoadError(`${jsonKey.name} is a json column, which cannot be a key`);
  if (request.mode !== 'insert') await waitForOtherLoads(connection, table);
  await run(connection, 'START TRANSACTION');

  const select = (sql: string, values?: string[]): Promise<string[][]> =>
    orLoadError(() => run(connection, { sql, values, rowsAsArray: true }));

  return {
    target: job.target,
    isSameValue: ({ name }, first, second) =>
      orLoadError(() => isSameValue(connection, table, name, [first, second])),
    cascades: async () => (await select(CASCADES, [table.schema, table.ownName])).flat(),
    hashMatches: (rows) => orLoadError(() => hashMatches(connection, job, rows)),
    remove: (rows) => orLoadError(() => remove(connection, job, rows)),
    write: (rows) => orLoadError(() => writeRows(connection, job, request.mode === 'upsert', rows)),
    commit: () => orLoadError(() => run(connection, 'COMMIT')),
    close: () => disconnect(connection),
  };
}

/** Without a unique index, two loads at once could both insert the same key. */
async function waitForOtherLoads(connection: Connection, table: Relation): Promise<void> {
  const name = `concat('almanac:', left(sha2(${mysql.escape(table.path)}, 256), 40))`;
  const sql = `SELECT get_lock(${name}, ${LOCK_WAIT_SECONDS}) AS granted`;
  const [lock] = await run<{ granted: unknown }[]>(connection, sql);
  if (Number(lock?.granted) !== 1) throw new LoadError(`Another upload still holds ${table.name}`);
}

async function isSameValue(
  connection: Connection,
  table: Relation,
  column: string,
  [first, second]: [string, string],
): Promise<boolean> {
  const sql = `SELECT ${backtickName(column)} FROM ${table.path} WHERE false
    UNION SELECT ${mysql.escape(first)} UNION SELECT ${mysql.escape(second)}`;
  try {
    return (await run<unknown[]>(connection, sql)).length === 1;
  } catch (error) {
    if (isUnconvertible(error)) return false;
    throw error;
  }
}

async function remove(
  connection: Connection,
  job: Job,
  rows: readonly LoadRow[],
): Promise<Removed> {
  const names = job.target.columns.map(sampleSql);
  const source = { product: await productOf(connection), fromSession: job.clock.fromSession };
  const removed: Removed = { deleted: 0, deletedSample: [] };

  async function removeBatch(batch: readonly LoadRow[]): Promise<void> {
    const from = `FROM ${job.table.path} t WHERE ${keyFilter(job, batch)}`;
    const sql = `SELECT ${names.join()} ${from} LIMIT ${SAMPLE_ROWS - removed.deletedSample.length}`;
    const [found, fields] = await connection.promise().query({ sql, rowsAsArray: true });
    const { affectedRows } = await run(connection, `DELETE t ${from}`);
    removed.deletedSample.push(
      ...(found as unknown[][]).map(rowWriter(fields, { ...source, sql })),
    );
    removed.deleted += affectedRows;
  }

  await inBatches(rows, removeBatch, (_, error) => {
    if (!isUnconvertible(error)) throw error;
  });
  return removed;
}
