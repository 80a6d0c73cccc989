import type pg from 'pg';
import { comparedPlaces } from '../../contracts/parameter-uses.ts';
import type { RowChunk, RowStream } from '../../contracts/rows.ts';
import { tokenize } from '../../contracts/sql-tokens.ts';
import { unnamedZoneMessage } from '../../contracts/time-zones.ts';
import { catalogCounter } from '../catalog-limit.ts';
import type { QueryScope } from '../driver.ts';
import { ONLY_READS, QueryError, transientFailure, unreachable, USE_NAMES } from '../errors.ts';
import type { QueryRequest, QuerySettings } from '../port.ts';
import { backstopSeconds } from '../query/limits.ts';
import { bindStatement, type Statement } from '../query/statement.ts';
import type { Account } from '../url.ts';
import {
  cancel,
  type Client,
  connect,
  disconnect,
  isRefusal,
  isTransient,
  settingsSql,
} from './connection.ts';
import { readCursor } from './cursor.ts';
import { choiceTypeOf, isMoney, resultColumnOf, withMoneyAsNumbers } from './result-columns.ts';

const CURSOR = 'almanac';
/** Only a query can follow this, and the extended protocol takes only one statement. */
const DECLARE = `DECLARE ${CURSOR} NO SCROLL CURSOR FOR `;
const CASTS = {
  text: 'text',
  choice: 'text',
  number: 'numeric',
  date: 'date',
  boolean: 'boolean',
};

/** A connection in a read-only transaction, which is never committed: closing it rolls back. */
export interface Session {
  client: Client;
  /** The server is at work on a statement, and must be told to stop. */
  isRunning: boolean;
}

interface BoundStatement extends Statement {
  values: (string | null)[];
}

export async function startQuery(
  account: Account,
  request: QueryRequest,
  scope: QueryScope,
): Promise<RowStream> {
  const statement = bind(request);
  const session = await openSession(account, request, scope, 'BEGIN READ ONLY');
  return runStatement(session, statement, request);
}

export function bind(request: QueryRequest): BoundStatement {
  // A `$1` of the user's own would take the first placeholder's value.
  const stray = [...tokenize(request.sql, 'postgres')].find(({ text }) => /^\$\d+$/.test(text));
  if (stray) throw new QueryError('sql', USE_NAMES, stray.start);

  const values: (string | null)[] = [];
  // A value keeps its number, since GROUP BY takes only the same marker for the same value.
  const numbers = new Map<string, number>();
  const compared = comparedPlaces(request.sql, 'postgres');
  const statement = bindStatement(request, 'postgres', (name, given, start, item) => {
    const { type, value, sqlType } = given;
    // Without a cast, text takes the type of its column, which may be an integer, enum or uuid.
    const adapts = type === 'choice' ? compared.has(start) : type === 'text' && item !== undefined;
    const isUntyped = adapts && !sqlType;
    const key = `${name} ${item} ${isUntyped}`;
    const number = numbers.get(key) ?? values.push(value);
    numbers.set(key, number);
    return isUntyped ? `$${number}` : `($${number}::${sqlType ?? CASTS[type]})`;
  });
  return { ...statement, values };
}

export async function openSession(
  account: Account,
  { timeZone, limits, firstRows }: QuerySettings,
  scope: QueryScope,
  begin: string,
): Promise<Session> {
  // PostgreSQL knows no such zone, or reads it as an offset with the opposite sign.
  const unnamedZone = unnamedZoneMessage(timeZone);
  if (unnamedZone) throw new QueryError('sql', unnamedZone);

  const client = await connect(account, catalogCounter());
  const session = { client, isRunning: false };
  scope.onEnd(async () => {
    if (!session.isRunning) return disconnect(client);
    const cancelled = cancel(account, client);
    client.stream.destroy();
    return cancelled;
  });

  // Stops the query if this process dies. Servers before version 14, and on Windows, lack it.
  await client.query('SET client_connection_check_interval = 500').catch(() => undefined);
  await command(
    session,
    `${begin}; ${settingsSql(timeZone)}
    SET LOCAL cursor_tuple_fraction = ${firstRows ? 0.1 : 1};
    SET LOCAL statement_timeout = '${backstopSeconds(limits)}s'`,
  );
  return session;
}

/** Runs SQL of Almanac's own. */
export async function command({ client }: Session, sql: string): Promise<pg.QueryResult> {
  try {
    return await client.query(sql);
  } catch (error) {
    throw translate(error, { text: '', originalIndex: () => 0 });
  }
}

export async function runStatement(
  session: Session,
  statement: BoundStatement,
  { firstRows, forChoices }: QuerySettings,
): Promise<RowStream> {
  const { client } = session;

  async function* chunks(fields: pg.FieldDef[]): AsyncGenerator<RowChunk> {
    try {
      session.isRunning = true;
      yield* readCursor(client, CURSOR, fields, firstRows);
      session.isRunning = false;
    } catch (error) {
      throw translate(error, statement);
    }
  }

  /** Plans the query and gives its columns, without running it. */
  async function openCursor(sql: string): Promise<pg.FieldDef[]> {
    const declare = { text: DECLARE + sql, queryMode: 'extended' };
    await client.query(declare, statement.values);
    return (await client.query(`FETCH 0 FROM ${CURSOR}`)).fields;
  }

  try {
    session.isRunning = true;
    let fields = await openCursor(statement.text);
    const sqlType = forChoices && fields[0] ? await choiceTypeOf(client, fields[0]) : undefined;
    if (fields.some(isMoney)) {
      await client.query(`CLOSE ${CURSOR}`);
      fields = await openCursor(withMoneyAsNumbers(statement.text, fields));
    }
    const columns = fields.map(resultColumnOf);
    if (columns[0] && sqlType) columns[0].sqlType = sqlType;
    return { columns, chunks: chunks(fields) };
  } catch (error) {
    throw translate(error, statement);
  } finally {
    session.isRunning = false;
  }
}

function translate(error: unknown, statement: Statement): Error {
  if (error instanceof QueryError) return error;
  if (!isRefusal(error)) return unreachable(error);
  if (isTransient(error)) return transientFailure(error.message);

  // The server counts characters from 1, and JavaScript counts UTF-16 units from 0.
  const characters = Number(error.position) - 1 - DECLARE.length;
  const index = characters >= 0 ? [...statement.text].slice(0, characters).join('').length : -1;
  const [first] = tokenize(statement.text, 'postgres');
  const advice =
    index === first?.start && error.code === '42601' ? ONLY_READS : (error.hint ?? error.detail);
  const message = advice ? `${error.message}. ${advice}` : error.message;
  return new QueryError('sql', message, index < 0 ? undefined : statement.originalIndex(index));
}
