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

  const messagesIn = wholeMessages();
  for await (const piece of socket.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    for (const data of messagesIn(piece)) {
      for (let at = 0, end; at < data.length; at = end) {
        const kind = data[at];
        const body = at + HEADER_BYTES;
        end = at + sizeAt(data, at);
        if (kind === ERROR) throw errorOf(data.toString('utf8', body, end));
        const chunk =
          kind === DATA_ROW ? encoder.add(data, body, end) : kind === READY && encoder.flush();
        if (chunk) yield chunk;
        if (kind === READY) return;
      }
    }
  }
  throw new Error('The connection ended in the middle of the result');
}

/** Regroups reads into blocks of whole messages, copying only the messages that span two reads. */
function wholeMessages(): (piece: Buffer) => Generator<Buffer> {
  let begun: Buffer[] = [];
  let missing = 0;

  function hold(start: Buffer): void {
    checkRowSize(sizeAt(start, 0));
    begun = [start];
    missing = sizeAt(start, 0) - start.length;
  }

  return function* (piece) {
    let rest = piece;
    while (missing > 0) {
      const taken = rest.subarray(0, missing);
      begun.push(taken);
      rest = rest.subarray(taken.length);
      missing -= taken.length;
      if (missing > 0) return;
      // It may have been only the header that was missing.
      const joined = Buffer.concat(begun);
      hold(joined);
      if (missing === 0) yield joined;
    }
    let end = 0;
    for (let size; end + (size = sizeAt(rest, end)) <= rest.length;) end += size;
    yield rest.subarray(0, end);
    if (end < rest.length) hold(rest.subarray(end));
  };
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
