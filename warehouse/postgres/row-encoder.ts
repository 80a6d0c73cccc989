import pg from 'pg';
import { PLAIN_NUMBER_LENGTH, type RowChunk } from '../../contracts/rows.ts';
import { CHUNK_BYTES } from '../query/limits.ts';

export interface RowEncoder {
  /** Takes the body of a DataRow message. Gives a chunk whenever one is full. */
  add(data: Buffer, start: number, end: number): RowChunk | undefined;
  flush(): RowChunk | undefined;
}

/** The same memory, to take by the byte or four bytes at a time. */
interface Bytes {
  bytes: Buffer;
  view: DataView;
}

function viewed(bytes: Buffer): Bytes {
  return { bytes, view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length) };
}

/** What has been seen in the rows of the chunk so far. */
interface Seen {
  hasPlainNumbers: boolean;
}

const NO_BYTES = viewed(Buffer.alloc(0));
const code = (character: string): number => character.charCodeAt(0);
const [TAB, LF, BACKSLASH] = [code('\t'), code('\n'), code('\\')];
const [LETTER_N, LETTER_T, PLUS, MINUS] = [code('N'), code('t'), code('+'), code('-')];
const [NINE, LETTER_E] = [code('9'), code('e')];
const [TRUE, FALSE] = [viewed(Buffer.from('true')), viewed(Buffer.from('false'))];
const { BOOL, TIMESTAMPTZ, INT8, NUMERIC, FLOAT4, FLOAT8 } = pg.types.builtins;
const DATETIME_LENGTH = '2026-03-04 09:05:00'.length;

/** For each byte, the letter that follows a backslash in its place, or 0. */
const ESCAPES = new Uint8Array(256);
for (const [raw, letter] of Object.entries({ '\\': '\\', '\t': 't', '\n': 'n', '\r': 'r' })) {
  ESCAPES[code(raw)] = code(letter);
}

/**
 * Turns the server's rows into row chunks, from bytes to bytes. pg would make a string of every
 * cell, which misses the export's target: docs/architecture.md has the figure.
 */
export function createRowEncoder(typeIds: readonly number[]): RowEncoder {
  const types = Uint32Array.from(typeIds);
  let input = NO_BYTES;
  let output = NO_BYTES;
  let used = 0;
  let rows = 0;
  const seen: Seen = { hasPlainNumbers: true };

  function flush(): RowChunk | undefined {
    const chunk = rows ? { bytes: output.bytes.subarray(0, used), rows, ...seen } : undefined;
    output = NO_BYTES;
    used = 0;
    rows = 0;
    seen.hasPlainNumbers = true;
    return chunk;
  }

  function add(data: Buffer, start: number, end: number): RowChunk | undefined {
    // At worst every byte needs an escape.
    const room = (end - start) * 2;
    const full = used + room > output.bytes.length ? flush() : undefined;
    if (output === NO_BYTES) output = viewed(Buffer.allocUnsafe(Math.max(CHUNK_BYTES, room)));
    if (input.bytes !== data) input = viewed(data);
    used = writeRow(types, input, start + 2, output, used, seen);
    rows++;
    return full;
  }

  return { add, flush };
}

function writeRow(
  types: Uint32Array,
  input: Bytes,
  from: number,
  output: Bytes,
  to: number,
  seen: Seen,
): number {
  const { bytes: data, view: source } = input;
  const { bytes: out } = output;
  for (let column = 0; column < types.length; column++) {
    if (column > 0) out[to++] = TAB;
    const length = source.getInt32(from);
    from += 4;
    if (length < 0) {
      out[to++] = BACKSLASH;
      out[to++] = LETTER_N;
      continue;
    }
    const end = from + length;
    const type = types[column];
    const mayBeUnusual = type === INT8 || type === NUMERIC || type === FLOAT4 || type === FLOAT8;
    if (mayBeUnusual && !isPlainNumber(data, from, end)) seen.hasPlainNumbers = false;
    if (type === BOOL) {
      const word = data[from] === LETTER_T ? TRUE : FALSE;
      to = writeText(word, 0, word.bytes.length, output, to);
    } else {
      to = writeText(
        input,
        from,
        type === TIMESTAMPTZ ? offsetAt(data, from, end) : end,
        output,
        to,
      );
    }
    from = end;
  }
  out[to++] = LF;
  return to;
}

/** `NaN` and `Infinity` end in a letter. */
function isPlainNumber(data: Buffer, from: number, end: number): boolean {
  if (end - from > PLAIN_NUMBER_LENGTH || (data[end - 1] ?? 0) > NINE) return false;
  const longExponent = end - 'e-300'.length;
  return longExponent < from || data[longExponent] !== LETTER_E;
}

/** Whether any of four bytes is a backslash, or no greater than a carriage return. */
function mayNeedEscape(word: number): boolean {
  const flipped = word ^ 0x5c5c5c5c;
  return ((((word - 0x0e0e0e0e) & ~word) | ((flipped - 0x01010101) & ~flipped)) & 0x80808080) !== 0;
}

function writeText(input: Bytes, from: number, end: number, output: Bytes, to: number): number {
  for (; from + 4 <= end; from += 4, to += 4) {
    const word = input.view.getInt32(from, true);
    if (mayNeedEscape(word)) break;
    output.view.setInt32(to, word, true);
  }
  const { bytes: data } = input;
  const { bytes: out } = output;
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
