import { encodeRows, type Cell, type RowChunk } from '../../contracts/rows.ts';
import { checkRowSize, CHUNK_BYTES } from './limits.ts';

export interface Chunker {
  /** Gives a chunk whenever one is full. */
  add(row: Cell[]): RowChunk | undefined;
  /** Gives the rows that are left, if any. */
  flush(): RowChunk | undefined;
}

/** Gathers rows into chunks, for drivers that hand over one row at a time. */
export function createChunker(): Chunker {
  let rows: Cell[][] = [];
  let size = 0;

  function flush(): RowChunk | undefined {
    const chunk = rows.length ? encodeRows(rows) : undefined;
    rows = [];
    size = 0;
    return chunk;
  }

  function add(row: Cell[]): RowChunk | undefined {
    let rowSize = row.length;
    for (const cell of row) rowSize += cell?.length ?? 2;
    checkRowSize(rowSize);
    rows.push(row);
    size += rowSize;
    return size >= CHUNK_BYTES ? flush() : undefined;
  }

  return { add, flush };
}
