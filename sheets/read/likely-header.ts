import { type GridRow, textOf, valuesOf } from './grid.ts';
import { commonest, type Header } from './header.ts';

const widthOf = (row: GridRow): number => valuesOf(row).length;

/** Titles are words or years, and not amounts or dates. */
function couldBeTitles(row: GridRow): boolean {
  return valuesOf(row).every((cell) => /\p{L}|^\W*$|^(?:19|20)\d\d$/u.test(textOf(cell)));
}

/** A note such as "Region, North" gives way to titles that are wider, or that start a new block. */
function isPreamble(row: GridRow, next: GridRow | undefined): boolean {
  if (!next || !couldBeTitles(next)) return false;
  const apart = next.number > row.number + 1;
  return widthOf(next) > widthOf(row) * 1.5 || (apart && widthOf(next) >= widthOf(row));
}

/** With no titles to look for: the first row of words that is about as full as the rest. */
export function likelyHeader(rows: GridRow[]): Header | undefined {
  const usual = commonest(rows.map(widthOf));
  const full = rows.filter((row) => widthOf(row) >= Math.max(usual / 2, Math.min(usual, 2)));
  const titled = full
    .slice(0, 10)
    .find((row, index) => couldBeTitles(row) && !isPreamble(row, full[index + 1]));
  const row = titled ?? full[0];
  if (!row) return undefined;
  const matches = row.cells.flatMap((cell, column) => (textOf(cell).trim() ? [[column]] : []));
  const even = rows.filter((other) => !other.fault && other.cells.length === row.cells.length);
  // A separator that only splits 2,50 under a lone title is none.
  const splits = matches.length > 1 && (row === rows[0] || (titled !== undefined && usual > 1));
  return { row, matches, score: splits ? even.length / rows.length : 0 };
}
