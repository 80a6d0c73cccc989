import { isUtf8 } from 'node:buffer';
import { asBuffer } from '../row-file/lines.ts';

/** One malformed byte would make a whole workbook unreadable, so it becomes U+FFFD. */
export function validUtf8(bytes: Uint8Array): Buffer {
  return isUtf8(bytes) ? asBuffer(bytes) : Buffer.from(asBuffer(bytes).toString());
}

/** A result without columns, which PostgreSQL allows, has rows of one empty cell. */
export function checkRowEnd(cells: number, columns: number): void {
  if (cells !== Math.max(columns, 1)) {
    throw new Error(`A row has ${cells} values, but the result has ${columns} columns`);
  }
}
