import type { RowChunk } from '../../contracts/rows.ts';
import { CHUNK_BYTES } from '../query/limits.ts';
import { TYPE } from './types.ts';

export interface RowEncoder {
  /** Takes the body of a DataRow message. Gives a chunk whenever one is full. */
  add(data: Buffer, start: number, end: number): RowChunk | undefined;
  flush(): RowChunk | undefined;
}

const code = (character: string): number => character.charCodeAt(0);
const [TAB, LF, BACKSLASH] = [code('\t'), code('\n'), code('\\')];
const [LETTER_N, LETTER_T, PLUS, MINUS] = [code('N'), code('t'), code('+'), code('-')];
const NINE = code('9');
const [TRUE, FALSE] = [Buffer.from('true'), Buffer.from('false')];
const { BOOL, TIMESTAMPTZ } = TYPE;
const DATETIME_LENGTH = '2026-03-04 09:05:00'.length;

/** For each byte, the letter that follows a backslash in its place, or 0. */
const ESCAPES = new Uint8Array(256);
for (const [raw, letter] of Object.entries({ '\\': '\\', '\t': 't', '\n': 'n', '\r': 'r' })) {
  ESCAPES[code(raw)] = code(letter);
}

/** Turns rows from the wire into canonical text byte by byte, since a string per cell is slow. */
export function createRowEncoder(typeIds: readonly number[]): RowEncoder {
  const types = Uint32Array.from(typeIds);
  let buffer = Buffer.alloc(0);
  let used = 0;
  let rows = 0;

  function flush(): RowChunk | undefined {
    const chunk = rows ? { bytes: buffer.subarray(0, used), rows } : undefined;
    buffer = Buffer.alloc(0);
    used = 0;
    rows = 0;
    return chunk;
  }

  function add(data: Buffer, start: number, end: number): RowChunk | undefined {
    // At worst every byte needs an escape.
    const room = (end - start) * 2;
    const full = used + room > buffer.length ? flush() : undefined;
    if (!buffer.length) buffer = Buffer.allocUnsafe(Math.max(CHUNK_BYTES, room));
    used = writeRow(types, data, start + 2, buffer, used);
    rows++;
    return full;
  }

  return { add, flush };
}

function writeRow(types: Uint32Array, data: Buffer, from: number, out: Buffer, to: number): number {
  for (let column = 0; column < types.length; column++) {
    if (column > 0) out[to++] = TAB;
    const length = data.readInt32BE(from);
    from += 4;
    if (length < 0) {
      out[to++] = BACKSLASH;
      out[to++] = LETTER_N;
      continue;
    }
    const end = from + length;
    const type = types[column];
    if (type === BOOL) {
      const word = data[from] === LETTER_T ? TRUE : FALSE;
      to = writeText(word, 0, word.length, out, to);
    } else {
      to = writeText(data, from, type === TIMESTAMPTZ ? offsetAt(data, from, end) : end, out, to);
    }
    from = end;
  }
  out[to++] = LF;
  return to;
}

function writeText(data: Buffer, from: number, end: number, out: Buffer, to: number): number {
  for (; from < end; from++) {
    const byte = data[from] as number;
    const escape = ESCAPES[byte];
    if (escape) out[to++] = BACKSLASH;
    out[to++] = escape || byte;
  }
  return to;
}

/** Where a timestamp's offset starts. `infinity` and a date BC are kept whole. */
function offsetAt(data: Buffer, from: number, end: number): number {
  if ((data[end - 1] ?? 0) > NINE) return end;
  for (let at = from + DATETIME_LENGTH; at < end; at++) {
    if (data[at] === PLUS || data[at] === MINUS) return at;
  }
  return end;
}
