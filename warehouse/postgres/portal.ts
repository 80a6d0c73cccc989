import type { Readable } from 'node:stream';
import pg from 'pg';
import type { RowChunk } from '../../contracts/rows.ts';
import { checkRowSize } from '../query/limits.ts';
import type { Client } from './connection.ts';
import { createRowEncoder } from './row-encoder.ts';

const HEADER_BYTES = 5;
const [DATA_ROW, ERROR, READY] = Buffer.from('DEZ');

/**
 * Streams an open cursor, reading the socket in place of pg's parser. One Execute message runs the
 * cursor to its end: unlike FETCH it makes the server gather nothing, and the socket's back-pressure
 * is the only buffer. Afterwards the client is fit only to be closed.
 */
export async function* readPortal(
  client: Client,
  portal: string,
  typeIds: readonly number[],
  maxRows = 0,
): AsyncGenerator<RowChunk> {
  const socket: Readable = client.connection.stream;
  const encoder = createRowEncoder(typeIds);
  socket.removeAllListeners('data');
  client.connection.execute({ portal, rows: String(maxRows) }, false);
  client.connection.sync();

  let pieces: Buffer[] = [];
  let held = 0;
  let needed = HEADER_BYTES;
  for await (const piece of socket.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    pieces.push(piece);
    held += piece.length;
    if (held < needed) continue;

    const data = pieces.length === 1 ? piece : Buffer.concat(pieces);
    let at = 0;
    for (needed = sizeAt(data, at); at + needed <= data.length; needed = sizeAt(data, at)) {
      const [kind, body, end] = [data[at], at + HEADER_BYTES, at + needed];
      if (kind === ERROR) throw errorOf(data.toString('utf8', body, end));
      const chunk =
        kind === DATA_ROW ? encoder.add(data, body, end) : kind === READY && encoder.flush();
      if (chunk) yield chunk;
      if (kind === READY) return;
      at = end;
    }
    checkRowSize(needed);
    pieces = at < data.length ? [data.subarray(at)] : [];
    held = data.length - at;
  }
  throw new Error('The connection ended in the middle of the result');
}

/** The size of the message that starts here, or of its header if even that is not whole yet. */
function sizeAt(data: Buffer, at: number): number {
  return at + HEADER_BYTES <= data.length ? 1 + data.readUInt32BE(at + 1) : HEADER_BYTES;
}

function errorOf(body: string): pg.DatabaseError {
  const fields = new Map(body.split('\0').map((field) => [field[0], field.slice(1)]));
  const error = new pg.DatabaseError(fields.get('M') ?? '', body.length, 'error');
  return Object.assign(error, { code: fields.get('C'), hint: fields.get('H') });
}
