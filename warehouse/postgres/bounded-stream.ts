import { once } from 'node:events';
import { connect, isIP, type OnReadOpts, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import {
  checkServerIdentity,
  connect as connectTls,
  type PeerCertificate,
  TLSSocket,
} from 'node:tls';
import type { Account } from '../url.ts';
import { boundedMessages, HEADER_BYTES, KIND, sizeAt } from './messages.ts';

type Done = (error?: Error | null) => void;

/**
 * The stream that pg's `stream` option takes in place of a socket. pg would hold any message whole,
 * even a gigabyte of error text, so this passes on only messages of a bounded size. To see their
 * sizes it must read them unencrypted, so it does the TLS itself.
 */
export class BoundedStream extends Duplex {
  /** If set, it gets the body of each row in place of pg, which would make a string of every cell. */
  onRow: ((block: Buffer, start: number, end: number) => void) | undefined;
  /** Identifies the session in a request to cancel. */
  backendKey: Buffer | undefined;
  /** pg looks for this, to bind the sign-in to the TLS channel. */
  getPeerCertificate: (() => PeerCertificate) | undefined;

  readonly #account: Account;
  readonly #countBytes: ((bytes: number) => void) | undefined;
  readonly #messagesIn = boundedMessages();
  #socket: Socket | undefined;

  /** `countBytes` is told the size of each message for pg, and may throw to end the connection. */
  constructor(account: Account, countBytes?: (bytes: number) => void) {
    super();
    this.#account = account;
    this.#countBytes = countBytes;
  }

  /** pg calls this and `connect` as it would on a socket. */
  setNoDelay(): void {}

  connect(): void {
    this.#open().then(
      () => this.emit('connect'),
      (error: Error) => this.destroy(error),
    );
  }

  async #open(): Promise<void> {
    const account = this.#account;
    const isPlain = account.tls.mode === 'disable' || Boolean(account.socket);
    // One buffer for every read saves a large result much garbage collection. Node does not offer
    // this on a socket that is upgraded to TLS.
    const onread = isPlain ? intoOneBuffer(this.#receive) : undefined;
    const plain = this.#adopt(openSocket(account, onread));
    await once(plain, 'connect');
    if (isPlain) return;

    const socket = await negotiateTls(plain, account);
    if (socket instanceof TLSSocket) {
      this.#adopt(socket);
      this.getPeerCertificate = () => socket.getPeerCertificate();
    }
    socket.on('data', this.#receive);
  }

  /** Stops reading from the server, which then waits. */
  pauseReading(): void {
    this.#socket?.pause();
  }

  resumeReading(): void {
    this.#socket?.resume();
  }

  #adopt(socket: Socket): Socket {
    this.#socket = socket;
    return socket.on('error', (error) => this.destroy(error)).on('close', () => this.destroy());
  }

  /** pg parses a message as soon as it is pushed, so what its parser throws is caught here too. */
  readonly #receive = (piece: Buffer): void => {
    try {
      for (const block of this.#messagesIn(piece)) this.#deliver(block);
    } catch (error) {
      this.destroy(error as Error);
    }
  };

  #deliver(block: Buffer): void {
    for (let start = 0, end; start < block.length; start = end) {
      const kind = block[start];
      const body = start + HEADER_BYTES;
      end = start + sizeAt(block, start);
      if (kind === KIND.dataRow && this.onRow) {
        this.onRow(block, body, end);
        continue;
      }
      if (kind === KIND.backendKey) this.backendKey ??= Buffer.from(block.subarray(body, end));
      this.#countBytes?.(end - start);
      this.push(Buffer.from(block.subarray(start, end)));
    }
  }

  /** pg never pauses, so there is nothing to resume. */
  override _read(): void {}

  override _writev(writes: { chunk: Buffer }[], done: Done): void {
    this.#socket?.cork();
    writes.forEach(({ chunk }, index) =>
      this.#socket?.write(chunk, index === writes.length - 1 ? done : undefined),
    );
    this.#socket?.uncork();
  }

  /** The socket closes only once the server's last bytes have been read. */
  override _final(done: Done): void {
    this.#socket?.resume().end();
    done();
  }

  override _destroy(error: Error | null, done: Done): void {
    this.#socket?.destroy();
    done(error);
  }
}

const KEEP_ALIVE_MS = 30_000;
const READ_BYTES = 256 * 1024;
const TLS_REQUEST_CODE = 80877103;
const CANCEL_REQUEST_CODE = 80877102;

export function openSocket({ socket, host, port }: Account, onread?: OnReadOpts): Socket {
  const address = socket ? { path: `${socket}/.s.PGSQL.${port}` } : { host, port };
  return connect({ ...address, onread })
    .setNoDelay(true)
    .setKeepAlive(true, KEEP_ALIVE_MS);
}

/** The next read overwrites the bytes that `receive` is given, so it must copy what it keeps. */
function intoOneBuffer(receive: (bytes: Buffer) => void): OnReadOpts {
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  return {
    buffer,
    callback(length) {
      receive(buffer.subarray(0, length));
      return true;
    },
  };
}

/** What a client may send before it signs in: a length, a code and perhaps more. */
function request(code: number, rest: Buffer = Buffer.alloc(0)): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(8), rest]);
  bytes.writeInt32BE(bytes.length);
  bytes.writeInt32BE(code, 4);
  return bytes;
}

export function cancelRequest(backendKey: Buffer): Buffer {
  return request(CANCEL_REQUEST_CODE, backendKey);
}

/** Gives the socket to sign in on: a TLS socket over this one, if the account and server agree. */
async function negotiateTls(socket: Socket, account: Account): Promise<Socket> {
  const { host, tls } = account;
  socket.write(request(TLS_REQUEST_CODE));
  // More than one byte would be text that someone slipped in ahead of the encryption.
  const answer = String((await once(socket, 'data'))[0]);
  if (answer === 'N' && tls.mode === 'prefer') return socket;
  if (answer === 'N') throw new Error('The server does not support SSL connections');
  if (answer !== 'S') throw new Error('There was an error establishing an SSL connection');

  const secure = connectTls({
    ...tls.options,
    socket,
    host,
    servername: isIP(host) ? undefined : host,
    checkServerIdentity: tls.mode === 'verify-full' ? checkServerIdentity : () => undefined,
  });
  await once(secure, 'secureConnect');
  return secure;
}
