import type { Readable } from 'node:stream';
import {
  MaxAppendSizeExceededError,
  StreamDeletedError,
  StreamNotFoundError,
  WrongExpectedVersionError,
  type EventStoreDBClient,
  type ResolvedEvent,
} from '@eventstore/db-client';
import { Unavailable } from '../../contracts/errors.ts';
import { PING_LIMIT_MS, watchdog, within } from '../watchdog.ts';

export const SERVICE = 'EventStoreDB';
/** A follower may lag, and a revoked grant must never be read as still there. */
export const FROM_LEADER = { requiresLeader: true };
/** Ends a read of one page that hangs although the server answers others. */
const READ_LIMIT_MS = 60_000;
/** Errors that are the answers of a store that works. */
const ANSWERS = [WrongExpectedVersionError, StreamDeletedError, MaxAppendSizeExceededError];

type Read = Pick<Readable, 'on'> & { cancel(): Promise<void> };

export interface Calls {
  /** Waits for a call, for as long as the server shows signs of life. */
  watched<T>(call: Promise<T>): Promise<T>;
  /** All the events of a read. An unknown stream has none. */
  collect(read: Read): Promise<ResolvedEvent[]>;
  ping(): Read;
  close(): Promise<void>;
}

export function eventStoreCalls(client: EventStoreDBClient): Calls {
  const ping = (): Read => client.readStream('almanac-ping', { maxCount: 1, ...FROM_LEADER });
  const watch = watchdog(SERVICE, () => drained(ping(), (all) => within(PING_LIMIT_MS, all)));
  let closed = false;

  async function watched<T>(call: Promise<T>): Promise<T> {
    try {
      const result = await watch(call);
      // Closing cancels reads, and the client ends a cancelled read as if it were complete.
      if (closed) throw new Error('The connection is closed');
      return result;
    } catch (error) {
      const known = error instanceof Unavailable || ANSWERS.some((type) => error instanceof type);
      throw known ? error : new Unavailable(SERVICE, error);
    }
  }

  return {
    watched,
    ping,
    collect: (read) => drained(read, (all) => watched(within(READ_LIMIT_MS, all))),
    async close() {
      closed = true;
      // A stream that nobody reads any more never reports that it has finished.
      await within(500, client.dispose()).catch(() => {});
    },
  };
}

async function drained(
  read: Read,
  guard: (all: Promise<ResolvedEvent[]>) => Promise<ResolvedEvent[]>,
): Promise<ResolvedEvent[]> {
  const all = new Promise<ResolvedEvent[]>((resolve, reject) => {
    const events: ResolvedEvent[] = [];
    read.on('data', (event: ResolvedEvent) => events.push(event));
    read.on('end', () => resolve(events));
    read.on('error', (error) =>
      error instanceof StreamNotFoundError ? resolve([]) : reject(error),
    );
  });
  try {
    return await guard(all);
  } catch (error) {
    read.cancel().catch(() => {});
    throw error;
  }
}
