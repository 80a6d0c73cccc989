import { crc32 } from 'node:zlib';
import type { RowChunk, RowStream } from '../../contracts/rows.ts';
import { damaged, END_MARK, endLine, parseHeader } from './format.ts';
import { asBuffer, countLines, LF } from './lines.ts';
import { piped } from './piped.ts';

const CUT_SHORT = 'it is cut short';

/**
 * Opens a row file. Its chunks can be read once, and end in an error if the file is not whole.
 * The source stays open until they end or their reader stops.
 */
export async function readRowFile(bytes: AsyncIterable<Uint8Array>): Promise<RowStream> {
  const blocks = piped(bytes, wholeLines)[Symbol.asyncIterator]();
  try {
    const first = await blocks.next();
    if (first.done) throw damaged('it is empty');
    const header = first.value.subarray(0, first.value.indexOf(LF) + 1);
    const firstRows = first.value.subarray(header.length);
    const rest = { [Symbol.asyncIterator]: () => blocks };
    return {
      columns: parseHeader(header),
      chunks: piped(rest, (later) => checkedRows(prepend(firstRows, later), crc32(header))),
    };
  } catch (error) {
    await blocks.return?.();
    throw error;
  }
}

async function* prepend(first: Buffer, later: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  if (first.length > 0) yield first;
  yield* later;
}

/** Regroups bytes into blocks that end with LF, copying only the lines that span two pieces. */
export async function* wholeLines(source: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let unfinished: Buffer[] = [];
  for await (const piece of source) {
    const bytes = asBuffer(piece);
    const end = bytes.lastIndexOf(LF) + 1;
    let start = 0;
    if (end > 0 && unfinished.length > 0) {
      start = bytes.indexOf(LF) + 1;
      yield Buffer.concat([...unfinished, bytes.subarray(0, start)]);
      unfinished = [];
    }
    if (end > start) yield bytes.subarray(start, end);
    if (end < bytes.length) unfinished.push(bytes.subarray(end));
  }
  if (unfinished.length > 0) throw damaged(CUT_SHORT);
}

async function* checkedRows(blocks: AsyncIterable<Buffer>, seed: number): AsyncGenerator<RowChunk> {
  let checksum = seed;
  let rowCount = 0;
  let ended = false;
  for await (const block of blocks) {
    if (ended) throw damaged('it goes on after its last line');
    const lastLine = block.subarray(block.subarray(0, -1).lastIndexOf(LF) + 1);
    ended = lastLine.toString('latin1', 0, END_MARK.length) === END_MARK;
    const bytes = ended ? block.subarray(0, -lastLine.length) : block;
    const rows = countLines(bytes);
    rowCount += rows;
    if (rows > 0) checksum = crc32(bytes, checksum);
    if (ended && !lastLine.equals(endLine(rowCount, checksum))) {
      throw damaged('its rows do not match its checksum');
    }
    if (rows > 0) yield { bytes, rows };
  }
  if (!ended) throw damaged(CUT_SHORT);
}
