import type { Cell, RowChunk, ValueType } from '../../contracts/rows.ts';

const TAB = 0x09;
const LF = 0x0a;
const ZERO = 0x30;
const ONE = 0x31;
const [FALSE, TRUE] = [[...Buffer.from('false')], [...Buffer.from('true')]];
const WORDS = new Map(Object.entries({ 0: 'false', 1: 'true', false: 'false', true: 'true' }));
const GROWTH_PER_CELL = 'false'.length - '0'.length;

/**
 * SQLite and MySQL keep a boolean as a number, and let its column hold any other. So such a column
 * is read as it is stored, and spelt out here once all its values are known to be booleans.
 */
export function spellBooleans(chunk: RowChunk, columns: ReadonlySet<number>): RowChunk {
  if (columns.size === 0) return chunk;
  const { bytes, rows } = chunk;
  const spelt = Buffer.allocUnsafe(bytes.length + rows * columns.size * GROWTH_PER_CELL);
  let length = 0;
  let column = 0;
  for (let at = 0; at < bytes.length; at++) {
    let byte = bytes[at] as number;
    if ((byte === ZERO || byte === ONE) && columns.has(column)) {
      for (const letter of byte === ONE ? TRUE : FALSE) spelt[length++] = letter;
      byte = bytes[++at] as number;
    }
    while (byte !== TAB && byte !== LF) {
      spelt[length++] = byte;
      byte = bytes[++at] ?? LF;
    }
    spelt[length++] = byte;
    column = byte === LF ? 0 : column + 1;
  }
  return { bytes: spelt.subarray(0, length), rows };
}

/** The same for a few rows that are all at hand. */
export function withBooleans(rows: Cell[][], columns: readonly { type: ValueType }[]): Cell[][] {
  const isBoolean = columns.map(
    ({ type }, at) => type === 'boolean' && rows.every((row) => isBooleanCell(row[at] ?? null)),
  );
  return rows.map((row) =>
    row.map((cell, at) => (isBoolean[at] && cell !== null ? (WORDS.get(cell) ?? cell) : cell)),
  );
}

export function isBooleanCell(cell: Cell): boolean {
  return cell === null || WORDS.has(cell);
}
