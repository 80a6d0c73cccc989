// A table's lines are its rows with the subtotals among them. The server counts only the rows, so a
// subtotal is known once its page has come, and moves every later line down.
import type { LineView } from '../../../contracts/views.ts';

/**
 * Names a line for good: a row's number from 0, or that and a half for the subtotal after it. The
 * total has the number after the last row's.
 */
export type Place = number;

/** The places of the subtotals that are known, in order. */
export type Subtotals = readonly Place[];

/** How many of the subtotals come before the first that fails the test. */
function countWhile(subtotals: Subtotals, holds: (place: Place, at: number) => boolean): number {
  let [low, high] = [0, subtotals.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(subtotals[middle] as Place, middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function lineAt(subtotals: Subtotals, place: Place): number {
  return Math.ceil(place) + countWhile(subtotals, (each) => each < place);
}

export function placeAt(subtotals: Subtotals, line: number): Place {
  const before = countWhile(subtotals, (each, at) => Math.ceil(each) + at < line);
  const next = subtotals[before];
  return next !== undefined && Math.ceil(next) + before === line ? next : line - before;
}

/** The lines of an answer whose first row is `offset`. */
export function placed(lines: LineView[], offset: number): [Place, LineView][] {
  let next = offset;
  return lines.map((line) => [line.kind === 'row' ? next++ : next - 0.5, line]);
}

/** Gives the same list if there is no new subtotal among the places. */
export function withSubtotals(known: Subtotals, places: Iterable<Place>): Subtotals {
  const isKnown = (place: Place): boolean =>
    known[countWhile(known, (each) => each < place)] === place;
  const added = [...places].filter((place) => !Number.isInteger(place) && !isKnown(place));
  return added.length > 0 ? [...known, ...added].sort((a, b) => a - b) : known;
}
