import { z } from 'zod';

export const valueType = z.enum(['text', 'integer', 'decimal', 'date', 'datetime', 'boolean']);
export type ValueType = z.infer<typeof valueType>;

export const resultColumn = z.object({
  name: z.string(),
  type: valueType,
  /** The declared number of decimals, where the database has one. */
  scale: z.number().int().optional(),
  /** Set on a text column of which the database gave some values as numbers, as SQLite can. */
  holdsNumbers: z.boolean().optional(),
});
export type ResultColumn = z.infer<typeof resultColumn> & {
  /** Only on the first column of a query of choices: the database's own type, to bind its values as. */
  sqlType?: string;
};

export function isNumeric({ type }: Pick<ResultColumn, 'type'>): boolean {
  return type === 'integer' || type === 'decimal';
}

export function isTime({ type }: Pick<ResultColumn, 'type'>): boolean {
  return type === 'date' || type === 'datetime';
}

/**
 * A value in its canonical text, or NULL. Values travel as text so that none passes through a
 * float or a time zone.
 *
 * - integer, decimal: every digit, `.` as the mark; floats may have an exponent
 * - date: `2026-03-04`
 * - datetime: `2026-03-04 09:05:00`, with a fraction when there is one, and no offset
 * - boolean: `true` or `false`
 *
 * A value that does not fit its column's type (`NaN`, `infinity`, a date BC, stray text in a SQLite
 * column) is kept as the database gave it, and every reader treats it as text.
 */
export type Cell = string | null;

/**
 * Whole rows in UTF-8. Each ends with LF, and its cells are separated by tabs. NULL is `\N`; a
 * backslash, tab, LF or CR inside a value is written `\\`, `\t`, `\n` or `\r`.
 */
export interface RowChunk {
  bytes: Uint8Array;
  rows: number;
  /** Set by a source that saw only plain numbers in numeric columns, which spares a second look. */
  hasPlainNumbers?: boolean;
}

/** A plain number has at most this many characters, and at most two digits in any exponent. */
export const PLAIN_NUMBER_LENGTH = 15;

/** A query's result as it streams by. */
export interface RowStream {
  columns: ResultColumn[];
  chunks: AsyncIterable<RowChunk>;
}

const NULL_CELL = '\\N';
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };
const UNESCAPES: Record<string, string> = { t: '\t', n: '\n', r: '\r' };

/** A replacement lists all its matches first, which for a longer cell could fill the heap. */
const LONG_CELL = 65_536;
const BACKSLASH = 0x5c;

/** For each byte, the byte that `pairs` gives for it, or 0. */
function byteTable(pairs: Record<string, string>): Uint8Array {
  const table = new Uint8Array(256);
  for (const [from, to] of Object.entries(pairs))
    table[from.charCodeAt(0)] = to.charCodeAt(to.length - 1);
  return table;
}

const [ESCAPE_BYTES, UNESCAPE_BYTES] = [byteTable(ESCAPES), byteTable(UNESCAPES)];

function textOf(bytes: Uint8Array): string {
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
}

function escapeLong(cell: string): string {
  const bytes = new TextEncoder().encode(cell);
  const escaped = new Uint8Array(bytes.length * 2);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    const letter = ESCAPE_BYTES[byte];
    if (letter) escaped[length++] = BACKSLASH;
    escaped[length++] = letter || byte;
  }
  return textOf(escaped.subarray(0, length));
}

function unescapeLong(text: string): string {
  const bytes = new TextEncoder().encode(text);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const isEscape = bytes[at] === BACKSLASH;
    const byte = bytes[isEscape ? ++at : at] as number;
    bytes[length++] = (isEscape && UNESCAPE_BYTES[byte]) || byte;
  }
  return textOf(bytes.subarray(0, length));
}

function encodeCell(cell: Cell): string {
  if (cell === null) return NULL_CELL;
  // Few cells need an escape, and the test is much quicker than a replacement that finds nothing.
  if (!/[\\\t\n\r]/.test(cell)) return cell;
  if (cell.length > LONG_CELL) return escapeLong(cell);
  return cell.replace(/[\\\t\n\r]/g, (found) => ESCAPES[found] ?? '');
}

function decodeCell(text: string): Cell {
  return text === NULL_CELL ? null : unescapeCell(text);
}

/** The value of a cell that is not NULL, from its text in a chunk. */
export function unescapeCell(text: string): string {
  if (!text.includes('\\')) return text;
  if (text.length > LONG_CELL) return unescapeLong(text);
  return text.replace(/\\(.)/g, (_, letter: string) => UNESCAPES[letter] ?? letter);
}

export function encodeLine(row: readonly Cell[]): string {
  return row.map(encodeCell).join('\t') + '\n';
}

export function encodeRows(rows: readonly (readonly Cell[])[]): RowChunk {
  const text = rows.map(encodeLine).join('');
  return { bytes: new TextEncoder().encode(text), rows: rows.length };
}

export function decodeRows(bytes: Uint8Array): Cell[][] {
  const lines = textOf(bytes).split('\n');
  lines.pop();
  return lines.map((line) => line.split('\t').map(decodeCell));
}
