import { connect as openSocket } from 'node:net';
import { checkServerIdentity } from 'node:tls';
import pg from 'pg';
import { messageOf } from '../../contracts/errors.ts';
import { LoadError } from '../errors.ts';
import { unreachable } from '../unreachable.ts';
import type { Account } from '../url.ts';

export type Client = pg.Client;

const GOODBYE_MS = 1000;
const CATALOG_SECONDS = 30;
const CANCEL_REQUEST_CODE = 80877102;
/** Connection failures, and a server that is shutting down or has ended the session. */
const CONNECTION_LOST = /^(08|57P)/;

export async function connect(account: Account): Promise<Client> {
  const { mode } = account.tls;
  try {
    return await attempt(account, mode !== 'disable' && !account.socket);
  } catch (error) {
    if (mode !== 'prefer' || !/does not support SSL/.test(messageOf(error))) {
      throw unreachable(error);
    }
    return connect({ ...account, tls: { ...account.tls, mode: 'disable' } });
  }
}

async function attempt(account: Account, useTls: boolean): Promise<Client> {
  const { tls, parameters } = account;
  const client = new pg.Client({
    host: account.socket ?? account.host,
    port: account.port,
    user: account.user,
    database: account.database,
    // Given a plain empty string, pg would send this machine's PGPASSWORD to the host.
    password: () => account.password,
    ssl: useTls && {
      ...tls.options,
      checkServerIdentity: tls.mode === 'verify-full' ? checkServerIdentity : () => undefined,
    },
    enableChannelBinding: parameters.channel_binding !== 'disable',
    application_name: parameters.application_name ?? 'almanac',
    connectionTimeoutMillis: account.connectTimeoutMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  });
  // The query in hand, or the next one, reports the loss.
  client.on('error', () => undefined);
  try {
    await client.connect();
    return client;
  } catch (error) {
    client.connection.stream.destroy();
    throw error;
  }
}

/** Fixes, for the open transaction, every server setting that changes how values are written. */
export function settingsSql(timeZone: string): string {
  return `
    SET LOCAL client_encoding = 'UTF8'; SET LOCAL standard_conforming_strings = on;
    SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL IntervalStyle = 'postgres';
    SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex';
    SET LOCAL TimeZone = ${pg.escapeLiteral(timeZone)};`;
}

/** Closes the connection, which rolls back whatever is open. */
export async function disconnect(client: Client): Promise<void> {
  const { stream } = client.connection;
  const timer = setTimeout(() => stream.destroy(), GOODBYE_MS);
  await client.end();
  clearTimeout(timer);
}

/** Runs short work on a connection of its own. */
export async function withClient<T>(
  account: Account,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const client = await connect(account);
  const silence = new Error(`No answer in ${CATALOG_SECONDS} seconds`);
  const timer = setTimeout(() => client.connection.stream.destroy(silence), CATALOG_SECONDS * 1000);
  try {
    return await work(client);
  } catch (error) {
    throw error instanceof LoadError ? error : unreachable(error);
  } finally {
    clearTimeout(timer);
    await disconnect(client);
  }
}

/** Asks the server to stop the client's statement. It takes no sign-in and no connection slot. */
export function cancel(account: Account, client: Client): Promise<void> {
  const { processID, secretKey } = client as Client & { processID: number; secretKey: number };
  const request = Buffer.alloc(16);
  [request.length, CANCEL_REQUEST_CODE, processID, secretKey].forEach((value, index) =>
    request.writeInt32BE(value, index * 4),
  );
  const socket = account.socket
    ? openSocket(`${account.socket}/.s.PGSQL.${account.port}`)
    : openSocket(account.port, account.host);
  return new Promise((resolve) => {
    socket.setTimeout(GOODBYE_MS, () => socket.destroy());
    socket.on('error', () => undefined).on('close', () => resolve());
    socket.resume().write(request);
  });
}

/** Whether the server answered with an error, as against not answering. */
export function isRefusal(error: unknown): error is pg.DatabaseError {
  return error instanceof pg.DatabaseError && !CONNECTION_LOST.test(error.code ?? '');
}

export async function orLoadError<T>(step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof LoadError) throw error;
    if (!isRefusal(error)) throw unreachable(error);
    throw new LoadError([error.message, error.detail].filter(Boolean).join('. '));
  }
}
