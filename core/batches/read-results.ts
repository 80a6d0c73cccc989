import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FileStore } from '../../adapters/file-store/port.ts';
import type { PageRange } from '../../sheets/row-file/page.ts';
import {
  type Block,
  type Header,
  isBad,
  PIECE_BYTES,
  RESULTS_FORMAT,
  type Row,
  shown,
} from './results-file.ts';

export type Which = 'all' | 'good' | 'bad';

export interface Results {
  header: Header;
  /** Shortened for showing. They are read as they are taken, so a caller can stop at its limit. */
  page(which: Which, range: PageRange): AsyncIterable<Row>;
  count(which: Which): number;
  /** The bad rows as they are stored, for a worker to join and give to `decodeFailures`. */
  failurePieces(): AsyncIterable<Buffer>;
}

type ReadBytes = (start: number, length: number) => Promise<Buffer>;

const NEWLINE = 0x0a;

function sum(blocks: Block[], of: (block: Block) => number): number {
  return blocks.reduce((total, block) => total + of(block), 0);
}

function resultsOf(headerLine: Buffer, read: ReadBytes): Results {
  const header = JSON.parse(headerLine.toString()) as Header & typeof RESULTS_FORMAT;
  if (header.format !== RESULTS_FORMAT.format || header.version > RESULTS_FORMAT.version)
    throw new Error("A batch's results were stored by a newer version of Almanac");
  const bytesOf = (blocks: Block[] = []): number => sum(blocks, (block) => block.bytes);
  const failuresStart = headerLine.length;
  const rowsStart = failuresStart + bytesOf(header.failures);
  const wholeStart = rowsStart + bytesOf(header.rows);
  const rowsIn = (which: Which, { good, bad }: Block): number =>
    ({ all: good + bad, good, bad })[which];

  async function* piecesOf(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < end; at += PIECE_BYTES) {
      yield await read(at, Math.min(PIECE_BYTES, end - at));
    }
  }

  return {
    header,
    count: (which) => sum(header.rows, (block) => rowsIn(which, block)),
    async *failurePieces() {
      yield* piecesOf(failuresStart, rowsStart);
      yield* piecesOf(wholeStart, wholeStart + bytesOf(header.wholeFailures));
    },
    async *page(which, { offset, limit }) {
      let start = which === 'bad' ? failuresStart : rowsStart;
      let skip = offset;
      let left = limit;
      for (const block of which === 'bad' ? header.failures : header.rows) {
        if (left === 0) break;
        if (skip < rowsIn(which, block)) {
          const rows = JSON.parse((await read(start, block.bytes)).toString()) as Row[];
          const wanted = which === 'good' ? rows.filter((row) => !isBad(row)) : rows;
          const found = wanted.slice(skip, skip + left);
          left -= found.length;
          yield* found.map(shown);
        }
        skip = Math.max(0, skip - rowsIn(which, block));
        start += block.bytes;
      }
    },
  };
}

export function resultsIn(bytes: Buffer): Results {
  return resultsOf(bytes.subarray(0, bytes.indexOf(NEWLINE) + 1), async (start, length) => {
    await nextTurn();
    return bytes.subarray(start, start + length);
  });
}

async function* upTo(
  source: AsyncIterable<Buffer>,
  endIn: (chunk: Buffer) => number,
): AsyncGenerator<Buffer> {
  for await (const chunk of source) {
    const end = endIn(chunk);
    if (end >= 0) return yield chunk.subarray(0, end);
    yield chunk;
  }
  throw new Error("A batch's results file is cut short");
}

/** `null` if the file has been removed. */
export async function openResults(files: FileStore, fileId: string): Promise<Results | null> {
  const top = await files.read(fileId);
  if (!top) return null;
  const headerLine = await buffer(upTo(top, (chunk) => chunk.indexOf(NEWLINE) + 1 || -1));
  return resultsOf(headerLine, async (start, length) => {
    const source = await files.read(fileId, start);
    if (!source) throw new Error(`${fileId} was removed while it was being read`);
    let left = length;
    return buffer(
      upTo(source, (chunk) => {
        left -= chunk.length;
        return left <= 0 ? chunk.length + left : -1;
      }),
    );
  });
}
