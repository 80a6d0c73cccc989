import { Readable } from 'node:stream';
import type mysql from 'mysql2';
import type { RowChunk, RowStream } from '../../contracts/rows.ts';
import { isBooleanCell } from '../query/booleans.ts';
import { createChunker } from '../query/chunker.ts';
import { mayBeBoolean, resultColumnOf, rowWriter, type Source } from './cells.ts';
import type { Connection } from './connection.ts';

export interface Result extends RowStream {
  /** The columns that may be booleans. One is dropped as soon as it shows another number. */
  booleans: Set<number>;
  fields: mysql.FieldPacket[];
}

/** Turns a running statement's events into chunks, and pauses the socket while nobody reads. */
export function streamResult(
  connection: Connection,
  command: mysql.Query,
  source: Source,
  translateError: (error: unknown) => Error,
): Promise<Result> {
  const chunker = createChunker();
  const chunks = new Readable({
    objectMode: true,
    highWaterMark: 2,
    read: () => connection.resume(),
  });
  const push = (chunk: RowChunk | undefined): void => {
    if (chunk && !chunks.push(chunk)) connection.pause();
  };

  return new Promise((resolve, reject) => {
    const fail = (error: unknown): void => void chunks.destroy(translateError(error));
    chunks.on('error', reject);
    connection.on('error', fail);
    command.on('error', fail);
    command.once('fields', (fields: mysql.FieldPacket[]) => {
      const write = rowWriter(fields, source);
      const booleans = new Set(fields.flatMap((field, at) => (mayBeBoolean(field) ? [at] : [])));
      command.on('result', (row) => {
        try {
          const cells = write(row as unknown[]);
          for (const at of booleans) {
            if (!isBooleanCell(cells[at] ?? null)) booleans.delete(at);
          }
          push(chunker.add(cells));
        } catch (error) {
          fail(error);
        }
      });
      resolve({ columns: fields.map(resultColumnOf), chunks, booleans, fields });
    });
    command.on('end', () => {
      connection.off('error', fail);
      const rest = chunker.flush();
      if (rest) chunks.push(rest);
      chunks.push(null);
    });
  });
}
