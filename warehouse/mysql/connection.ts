import type { Socket } from 'node:net';
import mysql from 'mysql2';
import { Refusal } from '../../contracts/errors.ts';
import { LoadError, unreachable } from '../errors.ts';
import { MAX_ROW_BYTES, rowTooLarge } from '../query/limits.ts';
import { isLoopback } from '../tls.ts';
import type { Account } from '../url.ts';
import { isOversized, limitToCatalogSize } from './size-limits.ts';

export type Connection = mysql.Connection;
export type Product = 'MariaDB' | 'MySQL';

/** An error that the server sent. */
export interface ServerError extends Error {
  errno: number;
  sqlState: string;
}

/** The largest row count that a server takes. */
export const ALL_ROWS = '18446744073709551615';
const CATALOG_SECONDS = 30;
/** Shutting down, and connection killed in MariaDB and MySQL. */
const CONNECTION_LOST = [1053, 1927, 3169];

export async function connect(account: Account): Promise<Connection> {
  const { mode } = account.tls;
  try {
    return await attempt(account, mode !== 'disable' && !account.socket);
  } catch (error) {
    const hasNoTls = (error as { code?: string }).code === 'HANDSHAKE_NO_SSL_SUPPORT';
    if (mode !== 'prefer' || !hasNoTls) throw unreachable(error);
    return connect({ ...account, tls: { ...account.tls, mode: 'disable' } });
  }
}

/**
 * Without TLS, the first sign-in after MySQL restarts encrypts the password with a key that the
 * server sends. An attacker on the network could send their own key, so this is allowed only on
 * loopback.
 */
export function mayAskForKey({ host, parameters }: Account): boolean {
  const asked = parameters.allowPublicKeyRetrieval;
  return asked === undefined ? isLoopback(host) : asked === 'true';
}

function attempt(account: Account, useTls: boolean): Promise<Connection> {
  const { host, port, user, password, database, tls } = account;
  const connection = mysql.createConnection({
    host,
    port,
    user,
    password,
    database,
    socketPath: account.socket,
    ssl: useTls ? { ...tls.options, verifyIdentity: tls.mode === 'verify-full' } : undefined,
    allowPublicKeyRetrieval: mayAskForKey(account),
    connectTimeout: account.connectTimeoutMs,
    flags: ['-LOCAL_FILES'],
    maxAllowedPacket: MAX_ROW_BYTES,
    multipleStatements: false,
    supportBigNumbers: true,
    bigNumberStrings: true,
    dateStrings: true,
    jsonStrings: true,
    trace: false,
  });
  return new Promise((resolve, reject) => {
    // Once connected, the query in hand or the next one reports the loss.
    connection.on('error', (error) => {
      drop(connection);
      reject(error);
    });
    connection.on('connect', () => resolve(connection));
  });
}

/** Closes the socket at once. mysql2's own `destroy` waits for the server to close its side. */
export function drop(connection: Connection): void {
  connection.destroy();
  (connection as Connection & { stream: Socket }).stream.destroy();
}

/** Says goodbye, which rolls back whatever is open. */
export function disconnect(connection: Connection): Promise<void> {
  return new Promise((resolve) => connection.end(() => resolve()));
}

export async function run<T = mysql.ResultSetHeader>(
  connection: Connection,
  sql: string | mysql.QueryOptions,
): Promise<T> {
  const [result] = await connection.promise().query(typeof sql === 'string' ? { sql } : sql);
  return result as T;
}

export async function productOf(connection: Connection): Promise<Product> {
  const [server] = await run<{ version: string }[]>(connection, 'SELECT version() AS version');
  return server?.version.includes('MariaDB') ? 'MariaDB' : 'MySQL';
}

/** Runs short work on a connection of its own. */
export async function withConnection<T>(
  account: Account,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  const connection = await connect(account);
  limitToCatalogSize(connection);
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      drop(connection);
      reject(new Error(`No answer in ${CATALOG_SECONDS} seconds`));
    }, CATALOG_SECONDS * 1000);
  });
  // A server's own `sql_select_limit` would cut lists of tables and columns short.
  const working = run(connection, `SET sql_select_limit = ${ALL_ROWS}`).then(() =>
    work(connection),
  );
  try {
    return await Promise.race([working, silence]);
  } catch (error) {
    throw error instanceof LoadError || error instanceof Refusal ? error : unreachable(error);
  } finally {
    clearTimeout(timer);
    await disconnect(connection);
  }
}

/** Whether the server answered with an error, as against not answering. */
export function isRefusal(error: unknown): error is ServerError {
  if (!(error instanceof Error) || !('sqlState' in error)) return false;
  const { errno, sqlState } = error as ServerError;
  return !CONNECTION_LOST.includes(errno) && !sqlState.startsWith('08');
}

export async function orLoadError<T>(step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof LoadError) throw error;
    if (isOversized(error)) throw new LoadError(rowTooLarge().message);
    throw isRefusal(error) ? new LoadError(error.message) : unreachable(error);
  }
}

/** Gives the type that the server expects of each `?`. */
export function prepare(connection: Connection, sql: string): Promise<(number | undefined)[]> {
  return new Promise((resolve, reject) => {
    connection.prepare(sql, (error, prepared) => {
      if (error) return reject(error);
      const { parameters = [] } = prepared as { parameters?: mysql.FieldPacket[] };
      resolve(parameters.map(({ columnType }) => columnType));
    });
  });
}

const TRANSIENT = new Set([
  1020, // ER_CHECKREAD: a row changed since the snapshot
  1205, // ER_LOCK_WAIT_TIMEOUT
  1213, // ER_LOCK_DEADLOCK
  1226, // ER_USER_LIMIT_REACHED: the account's queries for this hour
  1297, // ER_GET_TEMPORARY_ERRMSG
  1412, // ER_TABLE_DEF_CHANGED
  1615, // ER_NEED_REPREPARE
  1637, // ER_TOO_MANY_CONCURRENT_TRXS
  1689, // ER_LOCK_ABORTED
  3058, // ER_USER_LOCK_DEADLOCK
  3572, // ER_LOCK_NOWAIT
]);

/** Whether the same statement may succeed later. SQLSTATE class 40 is a rolled back transaction. */
export function isTransient({ errno, sqlState }: ServerError): boolean {
  return TRANSIENT.has(errno) || sqlState.startsWith('40');
}
