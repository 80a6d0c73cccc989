import { WrongExpectedVersionError, type Position as LogPosition } from '@eventstore/db-client';
import { Unavailable } from '../../contracts/errors.ts';
import { checkAppend, staleRevision } from './append-rules.ts';
import { eventStoreCalls, FROM_LEADER, SERVICE } from './eventstore-calls.ts';
import { createClient } from './eventstore-client.ts';
import { fromPosition, toEventData, toPosition, toStoredEvents } from './eventstore-records.ts';
import { subscription } from './eventstore-subscription.ts';
import { NO_STREAM, START, type EventLog, type Position, type StoredEvent } from './port.ts';

const PAGE = 1000;

/** Connects on first use, and again after every failure. */
export function openEventStoreLog(url: string): EventLog {
  const client = createClient(url);
  const calls = eventStoreCalls(client);

  async function readStream(
    stream: string,
    { from = 0, limit = Infinity }: { from?: number; limit?: number } = {},
  ): Promise<StoredEvent[]> {
    const events: StoredEvent[] = [];
    let fromRevision = BigInt(Math.max(from, 0));
    while (stream !== '' && events.length < limit) {
      const maxCount = Math.min(PAGE, limit - events.length);
      const read = client.readStream(stream, { fromRevision, maxCount, ...FROM_LEADER });
      const page = await calls.collect(read);
      events.push(...page.flatMap(toStoredEvents));
      const last = page.at(-1)?.event;
      if (!last || page.length < maxCount) break;
      fromRevision = last.revision + 1n;
    }
    return events;
  }

  /** The store's own events may follow ours, in any number. */
  async function end(): Promise<Position> {
    let from: LogPosition | 'end' = 'end';
    for (let maxCount = 2; ; maxCount = Math.min(maxCount * 8, PAGE)) {
      const options = { direction: 'backwards', fromPosition: from, maxCount } as const;
      const page = await calls.collect(client.readAll({ ...options, ...FROM_LEADER }));
      const [newest] = page.flatMap(toStoredEvents);
      if (newest) return newest.position;
      const oldest: LogPosition | undefined = page.at(-1)?.event?.position;
      if (!oldest || page.length < maxCount) return START;
      from = oldest;
    }
  }

  return {
    async append(stream, expectedRevision, events) {
      checkAppend(stream, events);
      const call = client.appendToStream(stream, events.map(toEventData), {
        expectedRevision: expectedRevision === NO_STREAM ? 'no_stream' : BigInt(expectedRevision),
        ...FROM_LEADER,
      });
      const { position } = await calls.watched(call).catch((error: unknown) => {
        const stale = error instanceof WrongExpectedVersionError;
        throw stale ? staleRevision(stream, expectedRevision) : error;
      });
      if (position && position.commit === position.prepare) return toPosition(position);
      // The answer to a repeated append need not hold the event's position.
      const [last] = await readStream(stream, { from: expectedRevision + events.length, limit: 1 });
      if (!last) throw new Unavailable(SERVICE, new Error('The append is not yet readable'));
      return last.position;
    },

    async lastEvent(stream) {
      if (stream === '') return null;
      const options = { direction: 'backwards', fromRevision: 'end', maxCount: 1 } as const;
      const page = await calls.collect(client.readStream(stream, { ...options, ...FROM_LEADER }));
      return page.flatMap(toStoredEvents)[0] ?? null;
    },

    async *readAll(range = {}) {
      const until = range.until ?? (await end());
      let after = range.after ?? START;
      while (after < until) {
        // A read starts at its position, so each page repeats the last event of the one before.
        const from = after === START ? 'start' : fromPosition(after);
        const read = client.readAll({ fromPosition: from, maxCount: PAGE, ...FROM_LEADER });
        const page = await calls.collect(read);
        const batch = page
          .flatMap(toStoredEvents)
          .filter(({ position }) => position > after && position <= until);
        if (batch.length > 0) yield batch;
        const last = page.at(-1)?.event?.position;
        if (!last || page.length < PAGE) return;
        after = toPosition(last);
      }
    },

    readStream,
    end,
    subscribe: (after, signal) => subscription(client, calls, after, signal),

    async probe() {
      await calls.collect(calls.ping());
      return { bytes: null };
    },

    close: calls.close,
  };
}
