import { setTimeout as sleep } from 'node:timers/promises';
import {
  type EventLog,
  RevisionConflict,
  type StoredEvent,
} from '../../adapters/event-log/port.ts';
import type { Recorded } from '../../contracts/envelope.ts';
import { conflict } from '../../contracts/errors.ts';
import type { DomainEvent } from '../../contracts/events.ts';
import { type Clock, isoNow } from '../clock/clock.ts';
import type { Keys } from '../keys.ts';
import { inTurns } from '../runtime/turns.ts';
import { type Cause, noteWritten } from './cause.ts';
import { type Tip, unwrap, wrap } from './envelope.ts';

/** The event log in the domain's terms: events are typed, put in envelopes and chained by hashes. */
export interface TypedLog {
  read<Event extends DomainEvent>(
    stream: string,
    range?: { from?: number; limit?: number },
  ): Promise<Recorded<Event>[]>;

  /** Throws `RevisionConflict` if the stream has moved past `tip`. */
  append<Event extends DomainEvent>(
    stream: string,
    tip: Tip,
    events: Event[],
    cause: Cause,
  ): Promise<Recorded<Event>[]>;

  /** Runs an attempt to append until it meets no conflict. In one process, attempts take turns. */
  retryOnConflict<T>(stream: string, attempt: (isRetry: boolean) => Promise<T>): Promise<T>;

  /** Has a repeat wait while this process is still at the command that it repeats. */
  afterEarlierTries<T>(cause: Cause, work: () => Promise<T>): Promise<T>;
}

const MAX_ATTEMPTS = 40;

/** A stream holds only its own aggregate's events, which the caller names. */
const unwrapAs = unwrap as <Event>(stored: StoredEvent) => Recorded<Event>;

export function typedLog(log: EventLog, keys: Keys, clock: Clock): TypedLog {
  const inTurn = inTurns();
  const oneTryAtATime = inTurns();
  return {
    async read<Event>(stream: string, range?: { from?: number; limit?: number }) {
      return (await log.readStream(stream, range)).map(unwrapAs<Event>);
    },

    async append<Event extends DomainEvent>(
      stream: string,
      tip: Tip,
      events: Event[],
      cause: Cause,
    ) {
      if (events.length === 0) return [];
      const wrapped = wrap(keys, stream, tip, events, { ...cause, at: cause.at ?? isoNow(clock) });
      // The store tells only the last event's position, which stands for them all.
      const position = await log.append(stream, tip.revision, wrapped);
      noteWritten(cause, position);
      return wrapped.map((event, index) =>
        unwrapAs<Event>({ ...event, stream, revision: tip.revision + 1 + index, position }),
      );
    },

    afterEarlierTries: ({ commandId, digest }, work) =>
      digest === undefined ? work() : oneTryAtATime(commandId, work),

    retryOnConflict(stream, attempt) {
      return inTurn(stream, async () => {
        for (let tried = 1; tried <= MAX_ATTEMPTS; tried++) {
          try {
            return await attempt(tried > 1);
          } catch (error) {
            if (!(error instanceof RevisionConflict)) throw error;
            await sleep(Math.random() * tried * 3);
          }
        }
        throw conflict('busy', 'Too many changes are being made at once. Please try again.');
      });
    },
  };
}
