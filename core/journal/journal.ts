import { setTimeout as sleep } from 'node:timers/promises';
import {
  type EventLog,
  RevisionConflict,
  type StoredEvent,
} from '../../adapters/event-log/port.ts';
import type { Recorded } from '../../contracts/envelope.ts';
import { conflict } from '../../contracts/errors.ts';
import type { DomainEvent } from '../../contracts/events.ts';
import { isoNow, systemClock } from '../clock/clock.ts';
import type { Keys } from '../keys.ts';
import { inTurns } from '../runtime/turns.ts';
import { type Cause, noteWritten, writtenBefore } from './cause.ts';
import { EMPTY, type Tip, unwrap, wrap } from './envelope.ts';

export interface Fold<State, Event> {
  initial: State;
  evolve(state: State, event: Recorded<Event>): State;
}

/** Both functions are pure. `decide` throws a `Refusal`, or gives no event if nothing would change. */
export interface Decider<Command, State, Event> extends Fold<State, Event> {
  decide(command: Command, state: State): Event[];
}

export interface Outcome<State, Event> {
  state: State;
  /** What the command appended: now, or the first time if it is `repeated`. */
  events: Recorded<Event>[];
  repeated: boolean;
}

/** The event log in the domain's terms: typed, enveloped and chained. */
export interface Journal {
  read<Event extends DomainEvent>(
    stream: string,
    range?: { from?: number; limit?: number },
  ): Promise<Recorded<Event>[]>;
  load<State, Event extends DomainEvent>(stream: string, fold: Fold<State, Event>): Promise<State>;
  /** Throws `RevisionConflict` if the stream has moved past `tip`. */
  append<Event extends DomainEvent>(
    stream: string,
    tip: Tip,
    events: Event[],
    cause: Cause,
  ): Promise<Recorded<Event>[]>;
  /** Loads, decides and appends, and starts over if another writer came between. */
  execute<Command, State, Event extends DomainEvent>(
    stream: string,
    decider: Decider<Command, State, Event>,
    command: NoInfer<Command>,
    cause: Cause,
  ): Promise<Outcome<State, Event>>;
  /** Appends facts that need no decision, without reading the whole stream. */
  record<Event extends DomainEvent>(
    stream: string,
    events: Event[],
    cause: Cause,
  ): Promise<Recorded<Event>[]>;
  /** Runs an attempt to append, one at a time in this process, until it meets no conflict. */
  contend<T>(stream: string, attempt: () => Promise<T>): Promise<T>;
}

const MAX_ATTEMPTS = 40;

/** A stream holds only its own aggregate's events, which the caller names. */
const unwrapAs = unwrap as <Event>(stored: StoredEvent) => Recorded<Event>;

export function createJournal(log: EventLog, keys: Keys, clock = systemClock): Journal {
  const inTurn = inTurns();

  const journal: Journal = {
    async read<Event extends DomainEvent>(
      stream: string,
      range?: { from?: number; limit?: number },
    ) {
      return (await log.readStream(stream, range)).map(unwrapAs<Event>);
    },

    async load<State, Event extends DomainEvent>(stream: string, fold: Fold<State, Event>) {
      return (await journal.read<Event>(stream)).reduce(fold.evolve, fold.initial);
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

    execute<Command, State, Event extends DomainEvent>(
      stream: string,
      decider: Decider<Command, State, Event>,
      command: Command,
      cause: Cause,
    ) {
      return journal.contend(stream, async () => {
        const history = await journal.read<Event>(stream);
        const state = history.reduce(decider.evolve, decider.initial);
        const earlier = writtenBefore(history, cause);
        if (earlier.length > 0) return { state, events: earlier, repeated: true };
        const events = await journal.append(
          stream,
          history.at(-1) ?? EMPTY,
          decider.decide(command, state),
          cause,
        );
        return { state: events.reduce(decider.evolve, state), events, repeated: false };
      });
    },

    record(stream, events, cause) {
      return journal.contend(stream, async () => {
        const last = await log.lastEvent(stream);
        return journal.append(stream, last ? unwrap(last) : EMPTY, events, cause);
      });
    },

    contend(stream, attempt) {
      return inTurn(stream, async () => {
        for (let tried = 1; tried <= MAX_ATTEMPTS; tried++) {
          try {
            return await attempt();
          } catch (error) {
            if (!(error instanceof RevisionConflict)) throw error;
            await sleep(Math.random() * tried * 3);
          }
        }
        throw conflict('busy', 'Too many changes are being made at once. Please try again.');
      });
    },
  };
  return journal;
}
