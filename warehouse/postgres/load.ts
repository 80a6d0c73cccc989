import type { Cell } from '../../contracts/rows.ts';
import {
  givenColumns,
  type LoadSession,
  LOCK_WAIT_SECONDS,
  type Removed,
  requireTable,
  SAMPLE_ROWS,
  type Target,
  type TargetColumn,
  targetOf,
  type Written,
} from '../load/session.ts';
import { quoteName } from '../names.ts';
import type { LoadRequest, LoadRow } from '../port.ts';
import { MAX_REASON_LENGTH } from '../shorten.ts';
import type { Account } from '../url.ts';
import {
  type Client,
  connect,
  disconnect,
  isRefusal,
  orLoadError,
  settingsSql,
} from './connection.ts';
import { copyRows } from './copy.ts';
import type { Job } from './row-by-row-sql.ts';
import { writeRowByRow } from './row-by-row.ts';
import { hashMatches } from './row-hashes.ts';
import { findRelation, type Relation } from './schema.ts';
import { holdsMoney } from './types.ts';

/** Keeps our advisory locks apart from other programs'. It spells "alma". */
const LOCK_SPACE = 0x616c6d61;

export async function beginLoad(account: Account, request: LoadRequest): Promise<LoadSession> {
  const client = await connect(account);
  try {
    return await orLoadError(() => openSession(client, request));
  } catch (error) {
    await disconnect(client);
    throw error;
  }
}

async function openSession(client: Client, request: LoadRequest): Promise<LoadSession> {
  await client.query(`
    BEGIN ISOLATION LEVEL READ COMMITTED; ${settingsSql(request.timeZone ?? 'UTC')}
    SET LOCAL lock_timeout = '${LOCK_WAIT_SECONDS}s'; SET LOCAL jit = off`);
  const table = requireTable(await findRelation(client, request.table), request.table);
  const target = targetOf(table, request);
  const job = { table, target, isUpsert: request.mode === 'upsert' };
  // Without a unique index, two loads at once could both insert the same key.
  if (request.mode !== 'insert') {
    await client.query('SELECT pg_advisory_xact_lock($1, $2::oid::int)', [LOCK_SPACE, table.id]);
  }

  return {
    target,
    isSameValue: ({ name }, first, second) =>
      orLoadError(async () => {
        const sql = `SELECT ${quoteName(name)} FROM ${table.path} WHERE false
          UNION SELECT $1 UNION SELECT $2`;
        const result = await attempt(client, () => client.query(sql, [first, second]));
        return result?.rowCount === 1;
      }),
    cascades: () => orLoadError(() => cascadesOf(client, table)),
    hashMatches: (rows) => orLoadError(() => hashMatches(client, job, rows)),
    remove: (rows) => orLoadError(() => removeRows(client, table, target, rows)),
    write: (rows) =>
      orLoadError(
        async () => (await tryCopy(client, job, rows)) ?? writeRowByRow(client, job, rows),
      ),
    commit: () => orLoadError(async () => void (await client.query('COMMIT'))),
    close: () => disconnect(client),
  };
}

/** COPY can neither cast a value nor compare it with its text. */
function needsLoop(column: TargetColumn): boolean {
  return holdsMoney(column) || column.form === 'printed';
}

/** Most files have no bad row, and then one COPY is several times faster than the loop. */
async function tryCopy(
  client: Client,
  { table, target, isUpsert }: Job,
  rows: readonly LoadRow[],
): Promise<Written | undefined> {
  const given = rows[0] ? givenColumns(target, rows[0]) : [];
  const isAlike = (row: LoadRow): boolean => {
    const own = givenColumns(target, row);
    return own.length === given.length && own.every((column, at) => column === given[at]);
  };
  if (isUpsert || !given.length || given.some(needsLoop) || !rows.every(isAlike)) return undefined;

  const destination = `${table.path} (${given.map(({ name }) => quoteName(name)).join()})`;
  return attempt(client, async () => {
    await copyRows(client, destination, rows, ({ cells }) =>
      given.length === cells.length ? cells : given.map(({ index }) => cells[index] ?? null),
    );
    await client.query('SET CONSTRAINTS ALL IMMEDIATE');
    return { inserted: rows.length, updated: 0, refused: [] };
  });
}

/** Gives nothing, and leaves the transaction as it was, if the server finds fault with the step. */
async function attempt<T>(client: Client, step: () => Promise<T>): Promise<T | undefined> {
  await client.query('SAVEPOINT attempt');
  try {
    const result = await step();
    await client.query('RELEASE attempt');
    return result;
  } catch (error) {
    const isTimeout = isRefusal(error) && /^(55P03|57)/.test(error.code ?? '');
    if (!isRefusal(error) || isTimeout) throw error;
    await client.query('ROLLBACK TO attempt; RELEASE attempt');
    return undefined;
  }
}

const CASCADES = `
  SELECT DISTINCT conrelid::regclass::text AS name FROM pg_constraint
  WHERE contype = 'f' AND confrelid = $1 AND conrelid <> $1 AND confdeltype IN ('c', 'n', 'd')`;

async function cascadesOf(client: Client, table: Relation): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(CASCADES, [table.id]);
  return rows.map(({ name }) => name);
}

function shownSql({ name, type, zoned, currency }: TargetColumn): string {
  if (currency !== undefined) return `${quoteName(name)}::numeric::text`;
  return `${quoteName(name)}${type === 'datetime' && zoned ? '::timestamp' : ''}::text`;
}

async function removeRows(
  client: Client,
  table: Relation,
  { columns, keys }: Target,
  rows: readonly LoadRow[],
): Promise<Removed> {
  const names = keys.map(({ name }) => quoteName(name));
  const lists = keys.map((_, at) => `$${at + 1}::text[]`);
  const given = `unnest(${lists.join()}) k (${keys.map(({ index }) => `c${index}`).join()})`;
  const typed = keys.map(({ name, index }) => `k.c${index}::${table.casts.get(name)}`);
  const where = keys.length
    ? `WHERE (${names.join()}) IN (SELECT ${typed.join()} FROM ${given})`
    : '';
  const values = keys.map(({ index }) => rows.map(({ cells }) => cells[index]));

  const shown = columns.map((column) => `left(${shownSql(column)}, ${MAX_REASON_LENGTH + 1})`);
  const text = `SELECT ${shown.join()} FROM ${table.path} ${where} LIMIT ${SAMPLE_ROWS}`;
  const sample = await client.query<Cell[]>({ text, values, rowMode: 'array' });
  const { rowCount } = await client.query(`DELETE FROM ${table.path} ${where}`, values);
  return { deleted: rowCount ?? 0, deletedSample: sample.rows };
}
