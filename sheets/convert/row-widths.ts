import { type GridRow, holdsValue, textOf } from '../read/grid.ts';
import { commonest } from '../read/header.ts';
import type { FileTable } from '../read/read-table.ts';
import { quoted, unreadable } from '../read/refusals.ts';
import type { ReadOptions } from '../upload-types.ts';
import { mentionsTotal } from './total-labels.ts';

/** The most lines that a quoted value is followed over, once it has lost the separator before it. */
const MOST_QUOTED_LINES = 50;
/** A quote with text right after it. The inch mark in `5" nail` has a space there. */
const OPENING_QUOTE = /^[^"]+"\S/;

const PAD_HINT =
  'If only empty values at its end are missing, set "Short Rows" to "Read the missing values as empty"';

const widthOf = (row: GridRow): number => row.cells.length;
const endsEmpty = (row: GridRow): boolean => !holdsValue(row.cells.at(-1));

/**
 * One row, or under 5% of them, is taken for a mistake. More show that the program which wrote the
 * file always does this.
 */
const isRare = (count: number, total: number): boolean => count === 1 || count < total * 0.05;

function counts(row: GridRow, expected: number, titles: number): string {
  const values = `${widthOf(row)} ${widthOf(row) === 1 ? 'value' : 'values'}`;
  return `The row has ${values} and the ${expected === titles ? 'header has' : 'others have'} ${expected}`;
}

/** A separator too many in the header puts every title after it over the wrong values. */
function checkHeader({ header, rows }: FileTable): void {
  const empty = header.cells.findIndex((cell) => !holdsValue(cell));
  if (empty < 0 || empty > header.cells.findLastIndex(holdsValue) || rows.length === 0) return;
  if (rows.some((row) => widthOf(row) >= widthOf(header))) return;
  throw unreadable(
    `The header in row ${header.number} has ${widthOf(header)} titles, more than any row has values, ` +
      `and title ${empty + 1} is empty. Remove the extra separator, so that each title is over its values.`,
  );
}

/** In `Coat"Light, thin"`, the comma inside the quotes can make up for the one that was lost. */
function checkLoneQuotes({ header, rows }: FileTable): void {
  const closes = (row: GridRow, after: number): boolean =>
    row.loneQuotes?.some((at) => at > after && textOf(row.cells[at]).endsWith('"')) ?? false;
  rows.forEach((row, index) => {
    const opening = row.loneQuotes?.find((at) => OPENING_QUOTE.test(textOf(row.cells[at])));
    if (opening === undefined) return;
    const lines = rows.slice(index, index + MOST_QUOTED_LINES);
    const end = lines.findIndex((line) => closes(line, line === row ? opening : -1));
    const spanned = lines.slice(0, end + 1);
    if (end > 0 && spanned.every((line) => widthOf(line) === widthOf(header))) return;
    const cause = `A quote opens in the middle of ${quoted(textOf(row.cells[opening]))}`;
    for (const line of spanned) {
      const place = line === row ? '' : ` in row ${row.number}`;
      line.fault ??= `${cause}${place}. A separator may be missing before it`;
    }
  });
}

/** How many values a whole row has: more than the header, where a separator ends every row. */
function fullWidth({ header, rows }: FileTable, strict: boolean): number {
  const titles = widthOf(header);
  const usual = commonest(rows.map(widthOf));
  if (usual <= titles) return titles;
  // If those extra cells hold values, the header is missing a title, and the other titles may be
  // shifted.
  const wide = rows.filter((row) => widthOf(row) === usual);
  const filled = wide.filter((row) => row.cells.slice(titles).some(holdsValue)).length;
  return filled === 0 || (!strict && isRare(filled, wide.length)) ? usual : titles;
}

function checkLongRows({ header, rows }: FileTable, full: number): void {
  const titles = widthOf(header);
  for (const row of rows.filter((other) => widthOf(other) > titles)) {
    const extra = row.cells.slice(titles).find(holdsValue);
    if (extra === undefined && widthOf(row) <= full) continue;
    const example = extra === undefined ? '' : `: ${quoted(textOf(extra))} has no column`;
    row.fault ??= `${counts(row, titles, titles)}${example}. Put quotes around a value that holds the separator`;
  }
}

/** Two titles that ran together look just like a separator at the end of every row. */
function warnOfJoinedTitles({ header, positions, warnings }: FileTable): void {
  const lastMapped = Math.max(...positions);
  const unmapped = header.cells
    .slice(0, lastMapped)
    .filter((cell, at) => holdsValue(cell) && !positions.includes(at));
  if (unmapped.length === 0) return;
  warnings.push(
    'The rows have more values than the header has titles, and the last are empty. If a separator ' +
      `is missing in a title such as ${quoted(textOf(unmapped[0]))}, the columns after it are shifted.`,
  );
}

/** The rows that lack a value, and not just the separator with which the others end. */
function shortRowsOf({ header, rows }: FileTable, full: number): GridRow[] {
  const titled = header.cells.findLastIndex(holdsValue) + 1;
  const trailing = rows.every((row) => widthOf(row) < full || endsEmpty(row));
  const isWhole = (row: GridRow): boolean => trailing && widthOf(row) >= titled && !endsEmpty(row);
  return rows.filter((row) => !row.fault && widthOf(row) < full && !isWhole(row));
}

function paddedNote(count: number, first: GridRow): string {
  return (
    `Some rows have fewer values than the header (${count}, from row ${first.number}). ` +
    'The missing ones at the end are read as empty.'
  );
}

function warnOfHabit({ positions, warnings }: FileTable, short: GridRow[]): void {
  const lastMapped = Math.max(...positions);
  const padded = short.filter((row) => widthOf(row) <= lastMapped);
  if (padded[0]) warnings.push(paddedNote(padded.length, padded[0]));
  const last = short.at(-1);
  if (last?.unfinished && short.every((row) => row === last || widthOf(row) > widthOf(last))) {
    warnings.push(
      `Row ${last.number} ends the file and is shorter than any other. Check that the file is whole.`,
    );
  }
}

function checkShortRows(table: FileTable, full: number, strict: boolean): void {
  const { header, rows, warnings } = table;
  const lacking = shortRowsOf(table, full);
  const describe = (row: GridRow): string =>
    counts(row, widthOf(row) < widthOf(header) ? widthOf(header) : full, widthOf(header));
  for (const row of lacking) if (widthOf(row) === 1) row.fault = describe(row);
  const short = lacking.filter((row) => !row.fault);
  // A totals row is often short, and says nothing about how the records are written.
  const records = short.filter((row) => !row.cells.some(mentionsTotal));
  if (records.length > 0 && !isRare(records.length, rows.length)) return warnOfHabit(table, short);

  for (const row of short) {
    if (row.unfinished && rows.length > 1) {
      row.fault = `${describe(row)}. The file may have been cut short. ${PAD_HINT}`;
    } else if (strict) row.fault = `${describe(row)}. A separator may be missing. ${PAD_HINT}`;
  }
  const kept = short.filter((row) => !row.fault);
  if (!kept[0]) return;
  warnings.push(
    `${paddedNote(kept.length, kept[0])} If a separator was lost, the values are shifted. ` +
      '"Strict reading" (strict) refuses such rows, and "Short Rows" (shortRows=pad) accepts them.',
  );
}

/** Sets `fault` on a text file's rows whose values may be under the wrong titles. */
export function checkWidths(table: FileTable, { strict = false, shortRows }: ReadOptions): void {
  checkHeader(table);
  checkLoneQuotes(table);
  const full = fullWidth(table, strict);
  checkLongRows(table, full);
  if (full > widthOf(table.header)) warnOfJoinedTitles(table);
  if (shortRows !== 'pad') checkShortRows(table, full, strict);
}
