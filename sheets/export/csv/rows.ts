import type { ValueType } from '../../../contracts/rows.ts';
import { BACKSLASH, cellEnd, isNullCell, LF, TAB } from '../../row-file/lines.ts';
import { byteSet, ByteSink } from '../byte-sink.ts';
import { numberShape } from '../numbers.ts';
import { checkRowEnd, validUtf8 } from '../row-checks.ts';

export interface CsvTask {
  bytes: Uint8Array;
  types: ValueType[];
}

const CR = 0x0d;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const COMMA = 0x2c;
const STARTS_FORMULA = byteSet('=+-@\t\r');
/** In a row, a value's own tab or CR is escaped. A bare tab there is the end of an empty cell. */
const STARTS_PLAIN_FORMULA = byteSet('=+-@');
const NEEDS_QUOTES = byteSet('",\r\n');
const ENDS_PLAIN_RUN = byteSet('",\\\t\n');
const UNESCAPED: Record<number, number> = { 0x74: TAB, 0x6e: LF, 0x72: CR };
/** The worst case is a lone empty cell, whose LF becomes `""` CR LF. */
const MOST_GROWTH = 4;

const sink = new ByteSink();

/** Rows as CSV lines, from bytes to bytes. */
export function csvRows({ bytes, types }: CsvTask): Uint8Array {
  const rows = validUtf8(bytes);
  const numeric = types.map((type) => type === 'integer' || type === 'decimal');
  sink.reserve(rows.length * MOST_GROWTH);
  const out = sink.bytes;
  let length = 0;
  let at = 0;
  while (at < rows.length) {
    const lineStart = length;
    let column = 0;
    let byte = 0;
    while (byte !== LF) {
      if (column > 0) out[length++] = COMMA;
      const start = at;
      const outStart = length;
      if (STARTS_PLAIN_FORMULA[rows[at] ?? LF] === 1) {
        const isNumber = numeric[column] && numberShape(rows, at, cellEnd(rows, at));
        if (!isNumber) out[length++] = APOSTROPHE;
      }
      while (ENDS_PLAIN_RUN[(byte = rows[at] ?? LF)] === 0) {
        out[length++] = byte;
        at++;
      }
      if (byte !== TAB && byte !== LF) {
        at = cellEnd(rows, at);
        byte = rows[at] ?? LF;
        length = isNullCell(rows, start, at)
          ? outStart
          : putSpecial(rows, start, at, out, outStart);
      }
      at++;
      column++;
    }
    checkRowEnd(column, types.length);
    // Readers skip a blank line, which would lose the row.
    if (length === lineStart) length += out.write('""', length);
    out[length++] = CR;
    out[length++] = LF;
  }
  sink.length = length;
  return new Uint8Array(sink.take());
}

/** Writes a cell that holds an escape, a comma or a quote, and returns the new length. */
function putSpecial(rows: Buffer, start: number, end: number, out: Buffer, from: number): number {
  let length = from + 1;
  let quoted = 0;
  for (let at = start; at < end; at++) {
    const isFirst = at === start;
    let byte = rows[at] ?? 0;
    if (byte === BACKSLASH) {
      const letter = rows[++at] ?? 0;
      byte = UNESCAPED[letter] ?? letter;
    }
    if (isFirst && STARTS_FORMULA[byte] === 1) out[length++] = APOSTROPHE;
    if (byte === QUOTE) out[length++] = QUOTE;
    quoted |= NEEDS_QUOTES[byte] ?? 0;
    out[length++] = byte;
  }
  if (!quoted) {
    out.copyWithin(from, from + 1, length);
    return length - 1;
  }
  out[from] = QUOTE;
  out[length] = QUOTE;
  return length + 1;
}
