import { type GridRow, holdsValue, type RawCell, textOf, valuesOf } from './grid.ts';
import { commonest, type Header } from './header.ts';

/**
 * A bank statement may describe the account in a few rows above its table. At most this many rows
 * are taken for that.
 */
const MOST_ACCOUNT_LINES = 40;
/** How many rows under a header show what its columns hold. */
const JUDGED_ROWS = 10;

const widthOf = (row: GridRow): number => valuesOf(row).length;
const endOf = (row: GridRow): number => row.cells.findLastIndex(holdsValue);

/** An amount or a date, which may have a currency or a month's name beside it. */
const isFigure = (cell: RawCell): boolean => /^(?:[A-Z]{3} )?[^\p{L}\d]*\d/u.test(textOf(cell));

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

/** How many of a row's words stand over a column of figures. */
function figureColumns(row: GridRow, below: GridRow[]): number {
  return row.cells.filter((title, column) => {
    if (!/\p{L}/u.test(textOf(title)) || isFigure(title)) return false;
    const values = below.map(({ cells }) => cells[column]).filter(holdsValue);
    return values.filter(isFigure).length * 2 > values.length;
  }).length;
}

/** Whether the row at `index` starts the real table, so that those above it only describe it. */
function startsLaterTable(rows: GridRow[], index: number): boolean {
  const [above, row, below] = [rows.slice(0, index), rows[index], rows.slice(index + 1)];
  if (!row || below.length === 0 || !couldBeTitles(row)) return false;
  const repeats = (other: GridRow): boolean =>
    row.cells.every((cell, column) => textOf(cell) === textOf(other.cells[column]));
  if (above.some(repeats)) return false;

  const widest = Math.max(...above.map(widthOf));
  // Account lines are labels with a value each, or a table of a row or two.
  const tableRows = above.filter((other) => widthOf(other) > 2).length;
  if (tableRows > 3 && tableRows >= below.length) return false;
  const apart = row.number > (above.at(-1)?.number ?? 0) + 1;
  const figures = figureColumns(row, below.slice(0, JUDGED_ROWS));
  // A row of data is also wider than a header that leaves a column untitled, but ends where it does.
  if (!apart) return figures > 0 && above.every((other) => endOf(other) < endOf(row));
  if (widthOf(row) > widest) return figures > 0 || widthOf(row) > widest * 1.5;
  return figures > 1 && below.length >= tableRows;
}

/** A comma that only splits 2,50 or "Doe, Jane" leaves the real separator inside the values. */
function isUnsplit(row: GridRow, rows: GridRow[]): boolean {
  return [';', '\t', '|'].some((separator) => {
    const holdsIt = ({ cells }: GridRow): boolean =>
      cells.some((cell) => textOf(cell).includes(separator));
    return holdsIt(row) && rows.filter(holdsIt).length * 2 > rows.length;
  });
}

/**
 * With no titles to look for: the first row of words that is about as full as the rest, unless it
 * belongs to a few lines above the real table.
 */
export function likelyHeader(rows: GridRow[]): Header | undefined {
  const usual = commonest(rows.map(widthOf));
  const full = rows.filter((row) => widthOf(row) >= Math.max(usual / 2, Math.min(usual, 2)));
  const titled = full
    .slice(0, 10)
    .find((row, index) => couldBeTitles(row) && !isPreamble(row, full[index + 1]));
  const first = titled ?? full[0];
  if (!first) return undefined;
  const start = rows.indexOf(first);
  const later = rows
    .slice(0, MOST_ACCOUNT_LINES + 1)
    .findLast((_, index) => index > start && startsLaterTable(rows, index));
  const row = later ?? first;
  const matches = row.cells.flatMap((cell, column) => (textOf(cell).trim() ? [[column]] : []));
  const even = rows.filter((other) => !other.fault && other.cells.length === row.cells.length);
  // A character that only splits 2,50 under a single title is not the file's separator.
  const isTitled = later !== undefined || (titled !== undefined && usual > 1);
  const splits = matches.length > 1 && (row === rows[0] || isTitled);
  const score = splits ? even.length / rows.length : 0;
  return { row, matches, score: isUnsplit(row, rows) ? score / rows.length : score };
}
