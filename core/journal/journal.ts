import type { EventLog } from '../../adapters/event-log/port.ts';
import type { Recorded } from '../../contracts/envelope.ts';
import type { DomainEvent } from '../../contracts/events.ts';
import type { Decider, Fold } from '../../domain/decider.ts';
import { systemClock } from '../clock/clock.ts';
import type { Keys } from '../keys.ts';
import type { Cause } from './cause.ts';
import { EMPTY, unwrap } from './envelope.ts';
import {
  openStream,
  type Outcome,
  type Prepared,
  type Stream,
  type StreamOptions,
} from './stream.ts';
import { type TypedLog, typedLog } from './typed-log.ts';

/** How the product reads and writes events. */
export interface Journal extends TypedLog {
  /** For a stream that is used many times. Nothing is read until it is asked for. */
  open<State, Event extends DomainEvent>(
    stream: string,
    fold: Fold<State, Event>,
    options?: StreamOptions<State>,
  ): Stream<State, Event>;

  load<State, Event extends DomainEvent>(stream: string, fold: Fold<State, Event>): Promise<State>;

  /** Opens a stream for one command. See `Stream.execute`. */
  execute<Command, State, Event extends DomainEvent>(
    stream: string,
    decider: Decider<Command, State, Event>,
    command: NoInfer<Prepared<Command>>,
    cause: Cause,
  ): Promise<Outcome<State, Event>>;

  /** Appends facts that need no decision, such as a sign-in, without reading the whole stream. */
  record<Event extends DomainEvent>(
    stream: string,
    events: Event[],
    cause: Cause,
  ): Promise<Recorded<Event>[]>;
}

export function createJournal(log: EventLog, keys: Keys, clock = systemClock): Journal {
  const typed = typedLog(log, keys, clock);
  return {
    ...typed,
    open: (stream, fold, options) => openStream(typed, stream, fold, options),
    load: (stream, fold) => openStream(typed, stream, fold).refresh(),
    execute: (stream, decider, command, cause) =>
      openStream(typed, stream, decider).execute(decider, command, cause),
    record: (stream, events, cause) =>
      typed.retryOnConflict(stream, async () => {
        const last = await log.lastEvent(stream);
        return typed.append(stream, last ? unwrap(last) : EMPTY, events, cause);
      }),
  };
}
