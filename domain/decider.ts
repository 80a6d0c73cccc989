import { isDeepStrictEqual } from 'node:util';
import type { Recorded } from '../contracts/envelope.ts';
import { conflict } from '../contracts/errors.ts';

/** Builds the state of one stream from its events. */
export interface Fold<State, Event> {
  initial: State;
  evolve(state: State, event: Recorded<Event>): State;
}

/**
 * The rules of one aggregate. Both functions are pure: the time and whatever else they need arrive
 * in the command. `decide` throws a `Refusal`, or gives no event if nothing would change.
 */
export interface Decider<Command, State, Event> extends Fold<State, Event> {
  decide(command: Command, state: State): Event[];
}

/** Refuses an edit that was made on an older version of the record. */
export function checkVersion(expected: number | undefined, actual: number): void {
  if (expected === undefined || expected === actual) return;
  throw conflict(
    'stale_version',
    'Someone else changed this since you opened it. Reload it and try again.',
  );
}

/** The fields that `wanted` would change, before and after. `null` if there are none. */
export function difference<T extends object>(
  current: T,
  wanted: Partial<T>,
): { before: Partial<T>; after: Partial<T> } | null {
  const before: Partial<T> = {};
  const after: Partial<T> = {};
  for (const field of Object.keys(wanted) as (keyof T)[]) {
    if (wanted[field] === undefined || isDeepStrictEqual(current[field], wanted[field])) continue;
    before[field] = current[field];
    after[field] = wanted[field];
  }
  return Object.keys(after).length > 0 ? { before, after } : null;
}
