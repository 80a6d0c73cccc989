import type { Position } from '../../../adapters/event-log/port.ts';

/** A place in time. Events of one instant are in the order of the log. */
export interface When {
  at: string;
  position: Position;
}

export interface Step<T> extends When {
  value: T | null;
}

/** The states of one thing, such as an account. They come from one stream, and so are in order. */
export type Timeline<T> = Step<T>[];

export function inOrder(a: When, b: When): number {
  if (a.at !== b.at) return a.at < b.at ? -1 : 1;
  return a.position === b.position ? 0 : a.position < b.position ? -1 : 1;
}

/** How many items at the start of a sorted list pass a test that none of the later ones does. */
export function countWhile<T>(sorted: T[], test: (item: T) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(sorted[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The map's value, which `fresh` makes if there is none yet. */
export function entryIn<Key, T>(map: Map<Key, T>, key: Key, fresh: () => NoInfer<T>): T {
  const known = map.get(key);
  if (known !== undefined) return known;
  const value = fresh();
  map.set(key, value);
  return value;
}
