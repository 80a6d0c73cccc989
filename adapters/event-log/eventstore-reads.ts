/**
 * EventStoreDB 24.10.0 to 24.10.2 end a failed read with OK, so that a read has ended proves nothing.
 * Each read here knows which event it must reach, and goes on until it has.
 */
import type {
  EventStoreDBClient,
  Position as LogPosition,
  ResolvedEvent,
} from '@eventstore/db-client';
import { Unavailable } from '../../contracts/errors.ts';
import { type Calls, FROM_LEADER, type Read, SERVICE } from './eventstore-calls.ts';
import { fromPosition, toPosition, toStoredEvents } from './eventstore-records.ts';
import { type EventLog, type Position, START, type StoredEvent } from './port.ts';

const PAGE = 1000;
/** Most streams have no more events than this, and take one read. */
const SHORT_STREAM = 32;
/** How many reads in a row may bring nothing new. */
const TRIES = 3;

type Reads = Pick<EventLog, 'readStream' | 'lastEvent' | 'readAll' | 'end'>;

export function eventStoreReads(client: EventStoreDBClient, calls: Calls): Reads {
  /** Gives the events of a read that is expected to find some. Only an unknown stream has none. */
  async function pageOf(
    read: () => Read,
    isNew: (last: ResolvedEvent) => boolean = () => true,
  ): Promise<ResolvedEvent[]> {
    for (let tries = 0; tries < TRIES; tries++) {
      const page = await calls.collect(read());
      if (!page) return [];
      const last = page.at(-1);
      if (last && isNew(last)) return page;
    }
    throw endedEarly();
  }

  /** Newest first. There may be fewer than were asked for, but the first is the stream's last. */
  async function lastEvents(stream: string, maxCount: number): Promise<ResolvedEvent[]> {
    if (stream === '') return [];
    const options = { direction: 'backwards', fromRevision: 'end', maxCount } as const;
    return pageOf(() => client.readStream(stream, { ...options, ...FROM_LEADER }));
  }

  async function readStream(
    stream: string,
    { from = 0, limit = Infinity }: { from?: number; limit?: number } = {},
  ): Promise<StoredEvent[]> {
    let next = Math.max(from, 0);
    const tail = await lastEvents(stream, next === 0 && limit > 1 ? SHORT_STREAM : 1);
    if (tail.length === 0) return [];
    if (revisionOf(tail.at(-1)) <= next) {
      const wanted = tail.filter((event) => revisionOf(event) >= next).reverse();
      return wanted.flatMap(toStoredEvents).slice(0, limit);
    }
    const events: StoredEvent[] = [];
    while (next <= revisionOf(tail[0]) && events.length < limit) {
      const range = { fromRevision: BigInt(next), maxCount: Math.min(PAGE, limit - events.length) };
      const page = await pageOf(() => client.readStream(stream, { ...range, ...FROM_LEADER }));
      if (page.length === 0) throw endedEarly();
      events.push(...page.flatMap(toStoredEvents));
      next = revisionOf(page.at(-1)) + 1;
    }
    return events;
  }

  /** The store's own events may follow ours, in any number. It writes some when it first starts. */
  async function end(): Promise<Position> {
    let from: LogPosition | 'end' = 'end';
    for (let maxCount = 2; ; maxCount = Math.min(maxCount * 8, PAGE)) {
      const options = { direction: 'backwards', fromPosition: from, maxCount } as const;
      const page = await pageOf(() => client.readAll({ ...options, ...FROM_LEADER }));
      const [newest] = page.flatMap(toStoredEvents);
      if (newest) return newest.position;
      const [first] = await pageOf(() => client.readAll({ maxCount: 1, ...FROM_LEADER }));
      if (positionOf(page.at(-1)) <= positionOf(first)) return START;
      from = fromPosition(positionOf(page.at(-1)));
    }
  }

  return {
    readStream,
    end,
    lastEvent: async (stream) => (await lastEvents(stream, 1)).flatMap(toStoredEvents)[0] ?? null,

    async *readAll(range = {}) {
      const until = range.until ?? (await end());
      let after = range.after ?? START;
      while (after < until) {
        // A read starts at its position, so each page repeats the last event of the one before.
        const from = after === START ? 'start' : fromPosition(after);
        const page = await pageOf(
          () => client.readAll({ fromPosition: from, maxCount: PAGE, ...FROM_LEADER }),
          (last) => positionOf(last) > after,
        );
        const batch = page
          .flatMap(toStoredEvents)
          .filter(({ position }) => position > after && position <= until);
        if (batch.length > 0) yield batch;
        after = positionOf(page.at(-1));
      }
    },
  };
}

function endedEarly(): Unavailable {
  const cause = new Error('Versions 24.10.0 to 24.10.2 do that when a read fails. See its log.');
  return new Unavailable(SERVICE, cause, `${SERVICE} ended a read early`);
}

function revisionOf(read: ResolvedEvent | undefined): number {
  if (!read?.event) throw endedEarly();
  return Number(read.event.revision);
}

function positionOf(read: ResolvedEvent | undefined): Position {
  if (!read?.event?.position) throw endedEarly();
  return toPosition(read.event.position);
}
