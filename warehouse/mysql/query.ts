import type { RowChunk, RowStream } from '../../contracts/rows.ts';
import type { QueryScope } from '../driver.ts';
import { QueryError } from '../errors.ts';
import type { QueryRequest } from '../port.ts';
import type { Account } from '../url.ts';
import { settleBooleans } from './booleans.ts';
import { checkFitForChoices } from './choices.ts';
import { connect, disconnect, drop, productOf, run, withConnection } from './connection.ts';
import type { Connection, Product } from './connection.ts';
import { misreadList } from './misread-lists.ts';
import { fillPlaceholders } from './placeholders.ts';
import { requireReadOnly, translate } from './read-only.ts';
import { type Result, streamResult } from './result.ts';
import { liftLimits, refuseWrongValues } from './server-limits.ts';
import { type TextForms, textForms } from './text-forms.ts';
import { type Clock, useTimeZone } from './time-zone.ts';

const KILL_CONNECT_MS = 2000;

/** A connection that is freed when its scope ends. */
export interface Session {
  account: Account;
  connection: Connection;
  scope: QueryScope;
  /** The server is at work on a statement, and must be told to stop. */
  isRunning: boolean;
}

/** What was learnt while the session was set up for a statement. */
interface Setup {
  product: Product;
  fromSession: Clock['fromSession'];
}

export async function startQuery(
  account: Account,
  request: QueryRequest,
  scope: QueryScope,
): Promise<RowStream> {
  // A fault in the placeholders is found without a connection.
  fillPlaceholders(request);
  const session = await openSession(account, scope);
  const { connection } = session;
  const setup = await orQueryError(async () => {
    const fromSession = await useTimeZone(connection, request.timeZone);
    const product = await productOf(connection);
    await liftLimits(connection, product, request);
    await run(connection, 'SET SESSION TRANSACTION READ ONLY');
    await run(connection, 'START TRANSACTION READ ONLY');
    return { product, fromSession };
  });
  return runStatement(session, setup, request);
}

export async function openSession(account: Account, scope: QueryScope): Promise<Session> {
  const connection = await connect(account);
  const session = { account, connection, scope, isRunning: false };
  scope.onEnd(() => {
    if (!session.isRunning) return disconnect(connection);
    drop(connection);
    // Closing the socket is not enough: the server would notice only when it next sends a row.
    return kill(session, 'CONNECTION');
  });
  return session;
}

/** Runs SQL of Almanac's own. */
export async function orQueryError<T>(step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    throw translate(error, { text: '', originalIndex: () => 0 });
  }
}

/** `shorten` may end the statement's chunks early. */
export async function runStatement(
  session: Session,
  { product, fromSession }: Setup,
  request: QueryRequest,
  shorten = (chunks: AsyncIterable<RowChunk>) => chunks,
): Promise<RowStream> {
  const { connection, scope } = session;
  let statement = fillPlaceholders(request);
  const fail = (error: unknown): Error => translate(error, statement);

  let result: Result;
  let forms: TextForms | undefined;
  const refusalFor = (warning: string): QueryError | undefined =>
    misreadList(statement.listed, warning) ?? forms?.refusalFor(warning);
  try {
    session.isRunning = true;
    // MariaDB does not say what it expects of a `?`, and treats one as it does a constant.
    if (product === 'MySQL') forms = await textForms(connection, request);
    for (;;) {
      statement = fillPlaceholders(request, forms?.formOf);
      try {
        await requireReadOnly(connection, statement);
        break;
      } catch (error) {
        if (!forms?.avoid(error)) throw error;
      }
    }
    // Some constants are read while the statement is prepared, and not again.
    if (forms || statement.listed.length > 0) await refuseWrongValues(connection, refusalFor);

    const values = statement.markers.map(({ value }) => value);
    const command = connection.execute({ sql: statement.text, rowsAsArray: true }, values);
    command.on('end', () => (session.isRunning = false));
    const source = { sql: statement.text, product, fromSession };
    result = await streamResult(connection, command, source, fail);
  } catch (error) {
    session.isRunning &&= !(error instanceof QueryError);
    throw fail(error);
  }

  if (request.forChoices) checkFitForChoices(result.fields[0]);

  async function* checked(): AsyncGenerator<RowChunk> {
    yield* shorten(result.chunks);
    await refuseWrongValues(connection, refusalFor).catch((error: unknown) => {
      throw fail(error);
    });
  }
  return settleBooleans({ ...result, chunks: checked() }, request, scope);
}

/** Ends the session, or only its statement, from another connection. */
export async function kill(
  { account, connection }: Session,
  what: 'CONNECTION' | 'QUERY',
): Promise<void> {
  await withConnection({ ...account, connectTimeoutMs: KILL_CONNECT_MS }, (other) =>
    run(other, { sql: `KILL ${what} ${connection.threadId}`, timeout: KILL_CONNECT_MS }),
  );
}
