import type { z } from 'zod';
import type { CollectionSpec, Doc } from '../../adapters/read-store/port.ts';
import type { EventOf, Recorded } from '../../contracts/envelope.ts';
import type { RecordedEvent } from '../../contracts/events.ts';
import type { Fold } from '../../domain/decider.ts';

/** What one event does to one record. Giving `undefined` leaves the record as it is. */
export interface Change<T> {
  id: string;
  apply(current: T | undefined): T | undefined;
}

/**
 * A collection of records folded from the log. A record may depend only on the events that change
 * it, never on another record or the clock: that is what makes a replay, a rebuild and a stalled
 * projector's late write all give the same result. For the same reason records are never removed,
 * only marked `deleted`.
 */
export interface Projection<T = unknown> extends CollectionSpec {
  /** Raise it when the records change shape or meaning. The next start then rebuilds. */
  version: number;
  /** Every change makes a new record, and no later event touches it. */
  appendOnly?: boolean;
  /** At most one change for each record. */
  changes(event: RecordedEvent): Change<T>[];
}

export type Stored<T> = T & Doc;

export function isOneOf<Schemas extends Record<string, z.ZodType>>(
  schemas: Schemas,
  event: RecordedEvent,
): event is RecordedEvent & Recorded<EventOf<Schemas>> {
  return Object.hasOwn(schemas, event.type);
}

/**
 * The change that keeps an aggregate's state as a record. `recordOf` adds the fields that lists
 * filter and sort by.
 */
export function evolving<State, Event, T extends State>(
  id: string,
  fold: Fold<State | null, Event>,
  event: Recorded<NoInfer<Event>>,
  recordOf: (state: State, before: T | undefined) => T,
): Change<T>[] {
  function apply(before: T | undefined): T | undefined {
    const state = fold.evolve(before ?? null, event);
    return state === null ? undefined : recordOf(state, before);
  }
  return [{ id, apply }];
}
