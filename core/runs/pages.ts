import { MAX_PAGE_BYTES } from '../../contracts/limits.ts';
import type { Cell, RowChunk, RowStream } from '../../contracts/rows.ts';
import { type PageRange, readPage } from '../../sheets/row-file/index.ts';

export interface BoundedPage {
  rows: Cell[][];
  /** The range holds further rows, which did not fit. */
  isCut: boolean;
}

/** The rows of a range, as far as they fit in `MAX_PAGE_BYTES`. The first is given at any size. */
export async function boundedPage(stream: RowStream, range: PageRange): Promise<BoundedPage> {
  let isCut = false;

  async function* fitting(): AsyncGenerator<RowChunk> {
    let rows = 0;
    let bytes = 0;
    for await (const chunk of stream.chunks) {
      isCut = bytes > 0 && bytes + chunk.bytes.length > MAX_PAGE_BYTES;
      if (isCut) return;
      rows += chunk.rows;
      if (rows > range.offset) bytes += chunk.bytes.length;
      yield chunk;
    }
  }

  const rows = await readPage({ columns: stream.columns, chunks: fitting() }, range);
  return { rows, isCut };
}
