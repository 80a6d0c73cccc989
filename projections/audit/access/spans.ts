import { entryIn } from './timeline.ts';

/** A value that held from `from` up to, and not including, `to`. In milliseconds. */
export interface Span<T> {
  from: number;
  to: number;
  value: T;
}

/** The values that held at one instant. Later changes leave a selection as it is. */
export interface Selection<T> {
  /** How many there are of each kind, with a value that stands for the kind. */
  kinds: { sample: T; count: number }[];
  values(): Iterable<T>;
}

/** Rows that are counted without being made, and made as they are asked for. */
export interface Listing<T> {
  total: number;
  from(offset: number): Iterable<T>;
}

/** Spans by their owner's key, in the order in which the owners first came. */
export interface Spans<T> {
  set(owner: string, spans: Span<T>[]): void;
  /** Counts by binary search, and finds values only as they are asked for. */
  at(time: number): Selection<T>;
  ownedAt(owners: Iterable<string>, time: number): T[];
}

interface Index<T> {
  /** Each owner's spans, by the owner's place. */
  owned: Span<T>[][];
  kinds: { sample: T; starts: Float64Array; ends: Float64Array }[];
}

/** Owners that may change before the index is made again, which takes a pass over every span. */
const MOST_AMENDED = 500;

/** Cuts time at the given instants, and asks what held from each to the next. */
export function spansBetween<T>(instants: string[], valuesAt: (at: string) => T[]): Span<T>[] {
  const cuts = [...new Set(instants)].sort();
  return cuts.flatMap((at, index) => {
    const from = Date.parse(at);
    const to = Date.parse(cuts[index + 1] ?? '') || Infinity;
    return valuesAt(at).map((value) => ({ from, to, value }));
  });
}

export function selectionOf<T>(values: T[], kindOf: (value: T) => string): Selection<T> {
  const kinds = new Map<string, { sample: T; count: number }>();
  for (const sample of values) entryIn(kinds, kindOf(sample), () => ({ sample, count: 0 })).count++;
  return { kinds: [...kinds.values()], values: () => values };
}

export function countIn<T>({ kinds }: Selection<T>, test: (sample: T) => boolean): number {
  return kinds.reduce((sum, { sample, count }) => (test(sample) ? sum + count : sum), 0);
}

/** `matches` must treat all values of a kind alike. */
export function listingIn<T>(selection: Selection<T>, matches: (value: T) => boolean): Listing<T> {
  const total = countIn(selection, matches);
  return {
    total,
    *from(offset) {
      let seen = 0;
      for (const value of selection.values()) {
        if (!matches(value)) continue;
        if (seen++ >= offset) yield value;
        if (seen === total) return;
      }
    },
  };
}

function countUpTo(sorted: Float64Array, time: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? Infinity) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function indexOf<T>(owned: Span<T>[][], kindOf: (value: T) => string): Index<T> {
  const byKind = new Map<string, { sample: T; starts: number[]; ends: number[] }>();
  for (const { from, to, value } of owned.flat()) {
    const kind = entryIn(byKind, kindOf(value), () => ({ sample: value, starts: [], ends: [] }));
    kind.starts.push(from);
    kind.ends.push(to);
  }
  const kinds = [...byKind.values()].map(({ sample, starts, ends }) => ({
    sample,
    starts: Float64Array.from(starts).sort(),
    ends: Float64Array.from(ends).sort(),
  }));
  return { owned, kinds };
}

function heldAt<T>(spans: Span<T>[] | undefined, time: number): T[] {
  return spans?.filter(({ from, to }) => from <= time && time < to).map(({ value }) => value) ?? [];
}

export function createSpans<T>(kindOf: (value: T) => string): Spans<T> {
  const places = new Map<string, number>();
  const current: Span<T>[][] = [];
  /** The owners whose spans are no longer those in the index, by place. */
  const amended = new Map<number, Span<T>[]>();
  let index: Index<T> | null = null;

  function kindsAt({ owned, kinds }: Index<T>, time: number): Selection<T>['kinds'] {
    const counts = new Map<string, { sample: T; count: number }>();
    const add = (sample: T, count: number): void => {
      entryIn(counts, kindOf(sample), () => ({ sample, count: 0 })).count += count;
    };
    for (const { sample, starts, ends } of kinds) {
      add(sample, countUpTo(starts, time) - countUpTo(ends, time));
    }
    for (const [place, spans] of amended) {
      for (const value of heldAt(owned[place], time)) add(value, -1);
      for (const value of heldAt(spans, time)) add(value, 1);
    }
    return [...counts.values()];
  }

  return {
    set(owner, spans) {
      const place = entryIn(places, owner, () => places.size);
      current[place] = spans;
      if (index) amended.set(place, spans);
      if (amended.size <= MOST_AMENDED) return;
      amended.clear();
      index = null;
    },

    at(time) {
      const { owned } = (index ??= indexOf([...current], kindOf));
      const [newer, owners] = [new Map(amended), places.size];
      return {
        kinds: kindsAt(index, time),
        *values() {
          for (let place = 0; place < owners; place++) {
            for (const { from, to, value } of newer.get(place) ?? owned[place] ?? []) {
              if (from <= time && time < to) yield value;
            }
          }
        },
      };
    },

    ownedAt: (owners, time) =>
      [...new Set(owners)].flatMap((owner) => heldAt(current[places.get(owner) ?? -1], time)),
  };
}
