import { crc32 } from 'node:zlib';
import type { RowStream } from '../../contracts/rows.ts';
import { endLine, headerLine } from './format.ts';
import { LF } from './lines.ts';
import { piped } from './piped.ts';
import { watchForWorkbook } from './warnings.ts';

export interface RowFileWriter {
  /** The file. Reading it reads the stream, so it can be read once. */
  bytes: AsyncIterable<Uint8Array>;
  /**
   * The rows so far, and the final figures once `bytes` has ended. The warnings say what a workbook
   * of this result will not show as the database gave it.
   */
  summary(): { rowCount: number; warnings: string[] };
}

export function writeRowFile({ columns, chunks }: RowStream): RowFileWriter {
  let rowCount = 0;
  const watch = watchForWorkbook(columns);

  const bytes = piped(chunks, async function* (source) {
    const header = headerLine(columns);
    let checksum = crc32(header);
    yield header;
    for await (const chunk of source) {
      if (chunk.bytes.length === 0) continue;
      if (chunk.bytes.at(-1) !== LF) throw new Error('A chunk of rows ends inside a row');
      rowCount += chunk.rows;
      checksum = crc32(chunk.bytes, checksum);
      watch.add(chunk);
      yield chunk.bytes;
    }
    yield endLine(rowCount, checksum);
  });

  return {
    bytes,
    summary: () => ({ rowCount, warnings: watch.warnings(rowCount) }),
  };
}
