// What the first cell of a report's `waitUntil` query means.
import { shorten } from './shorten.ts';

const TRUE = ['true', 't', 'yes', 'y'];
const FALSE = ['false', 'f', 'no', 'n', ''];

/** No row and NULL are false. Text such as "open" could mean either, and gives `null`. */
export function truthOf(cell: string | boolean | null | undefined): boolean | null {
  const text = String(cell ?? '')
    .trim()
    .toLowerCase();
  if (/^-?\d+(\.\d+)?$/.test(text)) return /[1-9]/.test(text);
  if (TRUE.includes(text)) return true;
  return FALSE.includes(text) ? false : null;
}

export function notATruthMessage(cell: string): string {
  return `Its first cell is "${shorten(cell, 100)}", which is neither true nor false. Compare it in the query, as in SELECT status = 'closed'`;
}
