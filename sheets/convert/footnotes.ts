import { type GridRow, holdsValue, textOf, valuesOf } from '../read/grid.ts';
import type { FileTable } from '../read/read-table.ts';
import { quoted } from '../read/refusals.ts';

const HEADINGS = [
  '(?:foot)?notes?|n\\.?b\\.?|(?:data )?sources?|remarks?|legend|disclaimer|quellen?|hinweise?',
  'anmerkung(?:en)?|stand|remarques?|notas?|fuentes?|fontes?|bron|źródło|zdroj|källa|источник',
  'примечание|注|出典|資料|来源',
].join('|');
/** Starts a note, whatever else its row holds. */
const HEADING = new RegExp(`^(?:(?:${HEADINGS}) ?\\d? ?[:：]|©|※)`, 'i');
/** Starts a note that stands alone in its row: `*`, `1)`, `[a]`, `Printed on:`. */
const MARKER = /^(?:[*†‡¹²³#]+ ?\S|[([]?(?:\d\d?|[a-z])[)\]./] +\S|[\p{L} ]{2,30}: +\S)/u;
/** A note's mark in a cell of its own. */
const BARE_MARKER = /^(?:[*†‡¹²³]+|[([]?(?:\d\d?|[a-z])[)\]])$/;
/**
 * Words that are common in a remark about figures, and rare in the name of an account or a place.
 */
const REMARK =
  /\b(?:are|were|includes|excludes|amounts|figures|provisional|unaudited|rounded|sind|beträge|angaben|montants|chiffres)\b/i;
const SIGN_OFF =
  /^\W*(?:end of (?:report|file|data|list)|page \d+ of \d+|\d+ (?:rows?|records?)\b|(?:generated|printed|exported|created) (?:on|at|by)\b)/i;

const isLone = (row: GridRow): boolean => valuesOf(row).length === 1;
const firstText = (row: GridRow): string => textOf(row.cells.find(holdsValue)).trim();

/** A sentence, where the column has names such as "Repairs and maintenance". */
function isProse(text: string, values: string[]): boolean {
  const longest = values.reduce((most, value) => Math.max(most, value.length), 0);
  const words = text.split(/\s+/).length;
  const isSentence = (value: string): boolean => /(?:\s\p{Ll}{2,}|\d)\.$|。$/u.test(value);
  if (words >= 3 && REMARK.test(text) && !values.some((value) => REMARK.test(value))) return true;
  if (isSentence(text) && !values.some(isSentence)) return text.length > longest;
  return words >= 6 && text.length > longest * 2;
}

/** A note may take two cells, as in "Source:" and "ledger". */
function couldBeNote(row: GridRow): boolean {
  if (isLone(row) || HEADING.test(firstText(row))) return true;
  return valuesOf(row).length === 2 && BARE_MARKER.test(firstText(row));
}

function startsNotes(row: GridRow, previous: GridRow, records: GridRow[]): boolean {
  const text = firstText(row);
  const column = row.cells.findIndex(holdsValue);
  const values = records.map(({ cells }) => textOf(cells[column]).trim());
  const standsOut = (pattern: RegExp): boolean =>
    pattern.test(text) && !values.some((value) => pattern.test(value));
  if ([HEADING, MARKER, BARE_MARKER, SIGN_OFF].some(standsOut)) return true;
  if (records.some(isLone)) return false;
  const apart = row.number > previous.number + 1;
  return (apart && /\S[\s:]+\S/.test(text)) || isProse(text, values);
}

/** Sets `fault` on the notes that end a table of several columns, such as "Source: ledger". */
export function checkFootnotes({ rows }: FileTable): void {
  const end = rows.findLastIndex((row) => !couldBeNote(row)) + 1;
  if (end === 0 || end === rows.length) return;
  const records = rows.slice(0, end).filter((row) => !row.fault);
  const tail = rows.slice(end);
  // Each row that is tried costs a pass over the whole column, so only this many are tried.
  const start = tail
    .slice(0, 10)
    .findIndex((row, index) => startsNotes(row, rows[end + index - 1] ?? row, records));
  if (start < 0) return;
  for (const row of tail.slice(start)) {
    row.fault = `${quoted(firstText(row))} is a note below the table, and no data`;
  }
}
