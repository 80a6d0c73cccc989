import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FileStore } from '../../adapters/file-store/port.ts';
import { type Block, type Header, isBad, RESULTS_FORMAT, type Row } from './results-file.ts';

export type Which = 'all' | 'good' | 'bad';

export interface Results {
  header: Header;
  page(which: Which, range: { offset: number; limit: number }): Promise<Row[]>;
  count(which: Which): number;
  /** The blocks of bad rows as they are stored, for a worker to parse. */
  failureLines(): Promise<Buffer>;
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
  const failureBytes = sum(header.failures, (block) => block.bytes);
  const rowsIn = (which: Which, { good, bad }: Block): number =>
    ({ all: good + bad, good, bad })[which];

  return {
    header,
    count: (which) => sum(header.rows, (block) => rowsIn(which, block)),
    failureLines: () => read(headerLine.length, failureBytes),
    async page(which, { offset, limit }) {
      const found: Row[] = [];
      let start = headerLine.length + (which === 'bad' ? 0 : failureBytes);
      let skip = offset;
      for (const block of which === 'bad' ? header.failures : header.rows) {
        if (found.length === limit) break;
        if (skip < rowsIn(which, block)) {
          const rows = JSON.parse((await read(start, block.bytes)).toString()) as Row[];
          const wanted = which === 'good' ? rows.filter((row) => !isBad(row)) : rows;
          found.push(...wanted.slice(skip, skip + limit - found.length));
        }
        skip = Math.max(0, skip - rowsIn(which, block));
        start += block.bytes;
      }
      return found;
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
