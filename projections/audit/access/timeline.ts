import type { Position } from '../../../adapters/event-log/port.ts';

/** A place in time. Events of one instant are in the order of the log. */
export interface When {
  at: string;
  position: Position;
}

export interface Step<T> extends When {
  value: T | null;
}

/** The states of one account, resource or grant. They come from one stream, and so are in order. */
export type Timeline<T> = Step<T>[];

export function inOrder(a: When, b: When): number {
  if (a.at !== b.at) return a.at < b.at ? -1 : 1;
  return a.position === b.position ? 0 : a.position < b.position ? -1 : 1;
}

/** The state once everything that happened at the instant `at` has happened. */
export function stateAt<T>(timeline: Timeline<T> | undefined, at: string): T | null {
  return timeline?.findLast((step) => step.at <= at)?.value ?? null;
}

/** The map's value, which `fresh` makes if there is none yet. */
export function entryIn<T>(map: Map<string, T>, key: string, fresh: () => NoInfer<T>): T {
  const value = map.get(key) ?? fresh();
  map.set(key, value);
  return value;
}
