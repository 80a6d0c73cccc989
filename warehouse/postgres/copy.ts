import { pipeline } from 'node:stream/promises';
import { from as copyFrom } from 'pg-copy-streams';
import { encodeRows, type Cell } from '../../contracts/rows.ts';
import type { LoadRow } from '../port.ts';
import type { Client } from './connection.ts';

const ROWS_PER_WRITE = 2000;

/** Sends rows with COPY, whose text format is that of a row chunk. */
export async function copyRows(
  client: Client,
  destination: string,
  rows: readonly LoadRow[],
  cellsOf: (row: LoadRow) => readonly Cell[],
): Promise<void> {
  function* blocks(): Generator<Buffer> {
    for (let start = 0; start < rows.length; start += ROWS_PER_WRITE) {
      const { bytes } = encodeRows(rows.slice(start, start + ROWS_PER_WRITE).map(cellsOf));
      yield Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    }
  }
  await pipeline(blocks, client.query(copyFrom(`COPY ${destination} FROM STDIN`)));
}
