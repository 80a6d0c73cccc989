import { Readable } from 'node:stream';
import type mysql from 'mysql2';
import type { RowChunk, RowStream } from '../../contracts/rows.ts';
import { createChunker } from '../query/chunker.ts';
import { resultColumnOf, rowWriter } from './cells.ts';
import type { Connection } from './connection.ts';
import type { Clock } from './time-zone.ts';

/** Turns a running statement's events into chunks, and pauses the socket while nobody reads. */
export function streamResult(
  connection: Connection,
  command: mysql.Query,
  fromSession: Clock['fromSession'],
  translateError: (error: unknown) => Error,
): Promise<RowStream> {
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
      const write = rowWriter(fields, fromSession);
      command.on('result', (row) => {
        try {
          push(chunker.add(write(row as unknown[])));
        } catch (error) {
          fail(error);
        }
      });
      resolve({ columns: fields.map(resultColumnOf), chunks });
    });
    command.on('end', () => {
      connection.off('error', fail);
      const rest = chunker.flush();
      if (rest) chunks.push(rest);
      chunks.push(null);
    });
  });
}
