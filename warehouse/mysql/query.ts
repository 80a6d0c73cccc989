import type { RowStream } from '../../contracts/rows.ts';
import type { QueryScope } from '../driver.ts';
import { QueryError } from '../errors.ts';
import type { QueryRequest, QueryValue } from '../port.ts';
import { backstopSeconds } from '../query/limits.ts';
import { bindStatement } from '../query/statement.ts';
import type { Account } from '../url.ts';
import { settleBooleans } from './booleans.ts';
import { connect, disconnect, drop, run, withConnection, type Connection } from './connection.ts';
import { requireReadOnly, translate } from './read-only.ts';
import { type Result, streamResult } from './result.ts';
import { useTimeZone } from './time-zone.ts';

const KILL_CONNECT_MS = 2000;
/** LIMIT takes a bare marker, and no expression. */
const IN_LIMIT = /\b(limit|offset|limit\s*[\d?]+\s*,)\s*$/i;

export async function startQuery(
  account: Account,
  request: QueryRequest,
  scope: QueryScope,
): Promise<RowStream> {
  const values: (string | null)[] = [];
  const statement = bindStatement(request, 'mysql', (_, value, before) => {
    values.push(value.value);
    return ` ${IN_LIMIT.test(before.slice(-100)) ? '?' : markerOf(value)} `;
  });

  const connection = await connect(account);
  let isRunning = false;
  scope.onEnd(() => (isRunning ? kill(account, connection) : disconnect(connection)));

  let result: Result;
  try {
    const fromSession = await useTimeZone(connection, request.timeZone);
    await begin(connection, request);
    isRunning = true;
    await requireReadOnly(connection, statement.text, values.length);

    const command = connection.execute({ sql: statement.text, rowsAsArray: true }, values);
    command.on('end', () => (isRunning = false));
    const fail = (error: unknown): Error => translate(error, statement);
    result = await streamResult(connection, command, { sql: statement.text, fromSession }, fail);
  } catch (error) {
    isRunning &&= !(error instanceof QueryError);
    throw translate(error, statement);
  }
  return settleBooleans(result, request, scope);
}

function markerOf({ type, value }: QueryValue): string {
  if (type === 'text') return '?';
  if (type === 'date') return 'CAST(? AS DATE)';
  if (/e/i.test(value ?? '')) return '(? + 0e0)';
  return `CAST(? AS DECIMAL(65, ${value?.split('.')[1]?.length ?? 0}))`;
}

/** Lifts the server's limits that cut a result without an error. */
async function begin(connection: Connection, { limits, firstRows }: QueryRequest): Promise<void> {
  const seconds = backstopSeconds(limits);
  const [server] = await run<{ version: string }[]>(connection, 'SELECT version() AS version');
  const ownSettings = server?.version.includes('MariaDB')
    ? `max_statement_time = ${seconds}, max_recursive_iterations = 4294967295`
    : `max_execution_time = ${seconds * 1000}`;
  await run(
    connection,
    `SET NAMES utf8mb4, sql_mode = replace(@@sql_mode, 'NO_BACKSLASH_ESCAPES', ''),
      sql_select_limit = ${firstRows ?? '18446744073709551615'}, group_concat_max_len = 1073741824,
      net_write_timeout = ${seconds}, ${ownSettings}`,
  );
  await run(connection, 'SET SESSION TRANSACTION READ ONLY');
  await run(connection, 'START TRANSACTION READ ONLY');
}

/** Closing the socket is not enough: the server would notice only when it next sends a row. */
async function kill(account: Account, connection: Connection): Promise<void> {
  drop(connection);
  await withConnection({ ...account, connectTimeoutMs: KILL_CONNECT_MS }, (other) =>
    run(other, { sql: `KILL CONNECTION ${connection.threadId}`, timeout: KILL_CONNECT_MS }),
  );
}
