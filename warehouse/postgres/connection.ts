import pg from 'pg';
import { Refusal } from '../../contracts/errors.ts';
import { catalogCounter } from '../catalog-limit.ts';
import { LoadError, QueryError, unreachable } from '../errors.ts';
import type { Account } from '../url.ts';
import { BoundedStream, cancelRequest, openSocket } from './bounded-stream.ts';

export type Client = pg.Client & { stream: BoundedStream };

const GOODBYE_MS = 1000;
const CATALOG_SECONDS = 30;
/** Connection failures, and a server that is shutting down or has ended the session. */
const CONNECTION_LOST = /^(08|57P)/;
/**
 * A transaction that was rolled back for another's sake (a deadlock, or a standby's conflict with
 * recovery), a lock that was not granted, a foreign server with no free connection, an old snapshot.
 */
const TRANSIENT = /^(40|55P03|53300|72000)/;

/** `countBytes` is told the size of each answer that pg will hold, and may throw to end the connection. */
export async function connect(
  account: Account,
  countBytes?: (bytes: number) => void,
): Promise<Client> {
  const { parameters } = account;
  const stream = new BoundedStream(account, countBytes);
  const client = new pg.Client({
    stream: () => stream,
    // The stream does the TLS. Left out, these two would be read from the environment.
    ssl: false,
    sslnegotiation: 'postgres',
    user: account.user,
    database: account.database,
    // Given a plain empty string, pg would send this machine's PGPASSWORD to the host.
    password: () => account.password,
    enableChannelBinding: parameters.channel_binding !== 'disable',
    application_name: parameters.application_name ?? 'almanac',
    connectionTimeoutMillis: account.connectTimeoutMs,
  });
  // The query in hand, or the next one, reports the loss.
  client.on('error', () => undefined);
  try {
    await client.connect();
    return Object.assign(client, { stream });
  } catch (error) {
    stream.destroy();
    throw unreachable(error);
  }
}

/**
 * Fixes, for the open transaction, every server setting that changes how values are written. Nobody
 * reads notices, so the server is asked not to send them.
 */
export function settingsSql(timeZone: string): string {
  return `
    SET LOCAL client_encoding = 'UTF8'; SET LOCAL standard_conforming_strings = on;
    SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL IntervalStyle = 'postgres';
    SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex';
    SET LOCAL client_min_messages = error;
    SET LOCAL TimeZone = ${pg.escapeLiteral(timeZone)};`;
}

/** Closes the connection, which rolls back whatever is open. */
export async function disconnect(client: Client): Promise<void> {
  const timer = setTimeout(() => client.stream.destroy(), GOODBYE_MS);
  await client.end();
  clearTimeout(timer);
}

/** Runs short work on a connection of its own. */
export async function withClient<T>(
  account: Account,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const client = await connect(account, catalogCounter());
  const silence = new Error(`No answer in ${CATALOG_SECONDS} seconds`);
  const timer = setTimeout(() => client.stream.destroy(silence), CATALOG_SECONDS * 1000);
  try {
    return await work(client);
  } catch (error) {
    throw error instanceof LoadError || error instanceof Refusal ? error : unreachable(error);
  } finally {
    clearTimeout(timer);
    await disconnect(client);
  }
}

/** Asks the server to stop the client's statement. It takes no sign-in and no connection slot. */
export async function cancel(account: Account, { stream: { backendKey } }: Client): Promise<void> {
  if (!backendKey) return;
  const socket = openSocket(account);
  return new Promise((resolve) => {
    socket.setTimeout(GOODBYE_MS, () => socket.destroy());
    socket.on('error', () => undefined).on('close', () => resolve());
    socket.resume().write(cancelRequest(backendKey));
  });
}

/** Whether the server answered with an error, as against not answering. */
export function isRefusal(error: unknown): error is pg.DatabaseError {
  return error instanceof pg.DatabaseError && !CONNECTION_LOST.test(error.code ?? '');
}

export function isTransient({ code = '' }: pg.DatabaseError): boolean {
  return TRANSIENT.test(code);
}

export async function orLoadError<T>(step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof LoadError) throw error;
    if (error instanceof QueryError) throw new LoadError(error.message);
    if (!isRefusal(error)) throw unreachable(error);
    throw new LoadError([error.message, error.detail].filter(Boolean).join('. '));
  }
}
