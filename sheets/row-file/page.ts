import { decodeRows, type Cell, type RowStream } from '../../contracts/rows.ts';
import { afterLines, asBuffer } from './lines.ts';

export interface PageRange {
  offset: number;
  limit: number;
}

/** Up to `limit` rows from `offset`. Earlier rows are not decoded, and later ones are not read. */
export async function readPage(stream: RowStream, { offset, limit }: PageRange): Promise<Cell[][]> {
  const page: Cell[][] = [];
  let toSkip = offset;
  for await (const chunk of stream.chunks) {
    if (toSkip >= chunk.rows) {
      toSkip -= chunk.rows;
      continue;
    }
    const bytes = asBuffer(chunk.bytes);
    const rest = bytes.subarray(afterLines(bytes, toSkip));
    const wanted = Math.min(limit - page.length, chunk.rows - toSkip);
    for (const row of decodeRows(rest.subarray(0, afterLines(rest, wanted)))) page.push(row);
    if (page.length >= limit) break;
    toSkip = 0;
  }
  return page;
}
