import { hexOf, type TableColumn } from '../../../contracts/tables.ts';
import type { Outcome } from '../reading.ts';

/** Refuses what the column would cut, pad or read as escapes. */
export function checkBytes(text: string, { form, minBytes, maxBytes }: TableColumn): Outcome {
  const hex = form && hexOf(text);
  if (form === 'escapedBytes' && hex === undefined && text.includes('\\')) {
    return { reason: 'holds a backslash. Write bytes as \\x and two hex digits for each' };
  }
  if (maxBytes === undefined) return text;
  const bytes = hex === undefined ? Buffer.byteLength(text) : hex.length / 2;
  if (bytes > maxBytes)
    return { reason: `is longer than ${maxBytes} byte${maxBytes === 1 ? '' : 's'}` };
  if (minBytes === undefined || bytes >= minBytes) return text;
  return { reason: `is shorter than ${minBytes} bytes, and the database would add zeros to it` };
}
