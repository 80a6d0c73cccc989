import type { RowChunk } from '../../contracts/rows.ts';
import { afterLines, asBuffer, countLines, LF } from '../row-file/lines.ts';

export const BATCH_BYTES = 256 * 1024;

/** Rows in memory of their own, which can be handed to a worker. */
export interface Batch extends RowChunk {
  /** How many rows of the result come before these. */
  offset: number;
}

/** Regroups rows into batches of even size, none of which spans a multiple of `breakEvery` rows. */
export async function* batches(
  chunks: AsyncIterable<RowChunk>,
  breakEvery = Infinity,
): AsyncGenerator<Batch> {
  let held: Buffer[] = [];
  let size = 0;
  let rows = 0;
  let offset = 0;

  function release(): Batch {
    const batch = { bytes: join(held, size), rows, offset };
    offset += rows;
    held = [];
    size = 0;
    rows = 0;
    return batch;
  }

  for await (const chunk of chunks) {
    let rest = asBuffer(chunk.bytes);
    if (rest.length > 0 && rest.at(-1) !== LF) throw new Error('A chunk of rows ends inside a row');
    while (rest.length > 0) {
      const fitting = rest.subarray(0, rest.indexOf(LF, BATCH_BYTES - size) + 1 || rest.length);
      const lines = fitting.length === chunk.bytes.length ? chunk.rows : countLines(fitting);
      const room = breakEvery - ((offset + rows) % breakEvery);
      const taken = lines > room ? fitting.subarray(0, afterLines(fitting, room)) : fitting;
      held.push(taken);
      size += taken.length;
      rows += Math.min(lines, room);
      rest = rest.subarray(taken.length);
      if (size >= BATCH_BYTES || lines >= room) yield release();
    }
  }
  if (size > 0) yield release();
}

function join(pieces: readonly Buffer[], size: number): Buffer {
  const joined = batchBuffer(size);
  let at = 0;
  for (const piece of pieces) at += piece.copy(joined, at);
  return joined;
}

const SIZE = 288 * 1024;
const MOST_KEPT = 8;

const spares: ArrayBufferLike[] = [];

/** Memory of its own for a batch. Reusing it saves the API's heap many full collections. */
function batchBuffer(length: number): Buffer {
  if (length > SIZE || length < SIZE / 2) return Buffer.allocUnsafeSlow(length);
  return Buffer.from(spares.pop() ?? Buffer.allocUnsafeSlow(SIZE).buffer, 0, length);
}

export function recycle({ buffer }: Uint8Array): void {
  if (buffer.byteLength === SIZE && spares.length < MOST_KEPT) spares.push(buffer);
}
