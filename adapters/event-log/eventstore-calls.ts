import type { Readable } from 'node:stream';
import {
  AccessDeniedError,
  MaxAppendSizeExceededError,
  StreamDeletedError,
  StreamNotFoundError,
  WrongExpectedVersionError,
  type EventStoreDBClient,
  type ResolvedEvent,
} from '@eventstore/db-client';
import { accessDenied, Unavailable } from '../../contracts/errors.ts';
import { PING_LIMIT_MS, watchdog, within } from '../watchdog.ts';

export const SERVICE = 'EventStoreDB';
/** Reads go to the leader. A follower may lag, and would then still show a revoked grant. */
export const FROM_LEADER = { requiresLeader: true };
/** Ends a read of one page that hangs although the server answers others. */
const READ_LIMIT_MS = 60_000;
/** These errors are ordinary answers from a working store, and not outages. */
const ANSWERS = [WrongExpectedVersionError, StreamDeletedError, MaxAppendSizeExceededError];
/** gRPC's code for a refused login. The client gives it the same class as a missing right. */
const UNAUTHENTICATED = 16;

export type Read = Pick<Readable, 'on'> & { cancel(): Promise<void> };

export interface Calls {
  /** Waits for a call, for as long as the server shows signs of life. */
  watched<T>(call: Promise<T>): Promise<T>;
  /** The events that a read brought, which need not be all of them. Null for an unknown stream. */
  collect(read: Read): Promise<ResolvedEvent[] | null>;
  close(): Promise<void>;
}

/** `patienceMs` is added to each of our own time limits. */
export function eventStoreCalls(client: EventStoreDBClient, patienceMs: number): Calls {
  const pingLimitMs = PING_LIMIT_MS + patienceMs;
  const ping = (): Read => client.readStream('almanac-ping', { maxCount: 1, ...FROM_LEADER });
  const answered = (): Promise<unknown> =>
    drained(ping(), (all) => within(pingLimitMs, all)).catch((error: unknown) => {
      throw outage(error);
    });
  const watch = watchdog(SERVICE, answered, pingLimitMs);
  let closed = false;

  async function watched<T>(call: Promise<T>): Promise<T> {
    try {
      const result = await watch(call);
      // Closing cancels reads, and the client ends a cancelled read as if it were complete.
      if (closed) throw new Error('The connection is closed');
      return result;
    } catch (error) {
      throw ANSWERS.some((type) => error instanceof type) ? error : outage(error);
    }
  }

  return {
    watched,
    collect: (read) => drained(read, (all) => watched(within(READ_LIMIT_MS + patienceMs, all))),
    async close() {
      closed = true;
      // A stream that nobody reads any more never reports that it has finished.
      await within(500, client.dispose()).catch(() => {});
    },
  };
}

export function outage(error: unknown): Unavailable {
  if (error instanceof Unavailable) return error;
  if (!(error instanceof AccessDeniedError)) return new Unavailable(SERVICE, error);
  const why =
    Number(error.code) === UNAUTHENTICATED
      ? 'wrong user name or password'
      : 'Almanac needs a user in the $admins group';
  return accessDenied(SERVICE, why, error);
}

async function drained(
  read: Read,
  guard: (all: Promise<ResolvedEvent[] | null>) => Promise<ResolvedEvent[] | null>,
): Promise<ResolvedEvent[] | null> {
  const all = new Promise<ResolvedEvent[] | null>((resolve, reject) => {
    const events: ResolvedEvent[] = [];
    read.on('data', (event: ResolvedEvent) => events.push(event));
    read.on('end', () => resolve(events));
    read.on('error', (error) =>
      error instanceof StreamNotFoundError ? resolve(null) : reject(error),
    );
  });
  try {
    return await guard(all);
  } catch (error) {
    read.cancel().catch(() => {});
    throw error;
  }
}
