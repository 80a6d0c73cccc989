// The SFTP requests that a delivery needs, each with a bounded wait.
import type { SFTPWrapper, Stats } from 'ssh2';
import { messageOf } from '../../../contracts/errors.ts';
import { codeOf } from '../../faults.ts';
import { temporary } from '../failures.ts';
import { isUnfinished, type Leftover } from '../leftovers.ts';
import { type Bounds, patiently } from '../patience.ts';
import { DestinationError } from '../port.ts';
import type { Session } from './sign-in.ts';

/** Every server takes this much in one request. */
const WRITE_BYTES = 32_000;
const MAX_LISTED = 1_000_000;
const PERMISSION_DENIED = 3;

type Callback<T> = (error?: Error | null, value?: T) => void;

/** The server answered, and said no. The connection is still good. */
export class Refused extends DestinationError {
  constructor(error: unknown, path: string) {
    const { message, circumstances } = temporary(
      codeOf(error) === PERMISSION_DENIED
        ? 'The account may not write to the folder'
        : 'The server could not store the file',
      `${messageOf(error)}: ${path}`,
    );
    super(message, circumstances);
  }
}

/** Gives `null` if the server refuses the request. */
export async function unlessRefused<T>(request: Promise<T>): Promise<T | null> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof Refused) return null;
    throw error;
  }
}

export interface Remote {
  stat(path: string): Promise<Stats>;
  mkdir(path: string): Promise<void>;
  unlink(path: string): Promise<void>;
  /** Most servers refuse it if `to` exists. */
  rename(from: string, to: string): Promise<void>;
  /** Replaces `to` in one step. It is an extension of OpenSSH's, which other servers refuse. */
  renameOver(from: string, to: string): Promise<void>;
  /** Gives the number of bytes written. */
  write(path: string, blocks: AsyncIterable<Buffer>): Promise<number>;
  leftoversIn(folder: string): Promise<Leftover[]>;
}

export function remoteOf({ sftp, lost }: Session, { patienceMs, signals }: Bounds): Remote {
  const bounds = { patienceMs, signals: [...signals, lost] };

  async function wait<T>(path: string, start: (progressed: () => void) => Promise<T>): Promise<T> {
    try {
      return await patiently(bounds, start);
    } catch (error) {
      if (error instanceof DestinationError) throw error;
      // A server's answer has a status code. ssh2 itself refuses an extension that was not announced.
      const isRefusal = typeof codeOf(error) === 'number' || /not support/.test(messageOf(error));
      if (isRefusal) throw new Refused(error, path);
      throw temporary('The connection to the server was lost', messageOf(error));
    }
  }

  function ask<T = void>(path: string, send: (done: Callback<T>) => void): Promise<T> {
    return wait(path, () => answerTo(send));
  }

  return {
    stat: (path) => ask<Stats>(path, (done) => sftp.stat(path, done)),
    mkdir: (path) => ask(path, (done) => sftp.mkdir(path, done)),
    unlink: (path) => ask(path, (done) => sftp.unlink(path, done)),
    rename: (from, to) => ask(to, (done) => sftp.rename(from, to, done)),
    renameOver: (from, to) => ask(to, (done) => sftp.ext_openssh_rename(from, to, done)),

    async write(path, blocks) {
      const handle = await ask<Buffer>(path, (done) => sftp.open(path, 'w', done));
      let size = 0;
      try {
        for await (const block of blocks) {
          await wait(path, (progressed) => writeBlock(sftp, handle, block, size, progressed));
          size += block.length;
        }
        await unlessRefused(ask(path, (done) => sftp.ext_openssh_fsync(handle, done)));
      } catch (error) {
        // Requests are taken in order, so the file is closed before it is removed.
        void answerTo((done) => sftp.close(handle, done)).catch(() => {});
        throw error;
      }
      await ask(path, (done) => sftp.close(handle, done));
      return size;
    },

    async leftoversIn(folder) {
      const handle = await ask<Buffer>(folder, (done) => sftp.opendir(folder, done));
      const leftovers: Leftover[] = [];
      for (let listed = 0; listed < MAX_LISTED;) {
        // The end of the list comes as a refusal.
        const entries = await unlessRefused(
          ask<{ filename: string; attrs: Stats }[]>(folder, (done) => sftp.readdir(handle, done)),
        );
        if (!entries) break;
        listed += Math.max(entries.length, 100);
        for (const { filename: name, attrs } of entries) {
          if (isUnfinished(name)) leftovers.push({ name, modifiedMs: attrs.mtime * 1000 });
        }
      }
      await unlessRefused(ask(folder, (done) => sftp.close(handle, done)));
      return leftovers;
    },
  };
}

/** A block's requests are all sent at once, so that a distant server is not waited for after each. */
async function writeBlock(
  sftp: SFTPWrapper,
  handle: Buffer,
  block: Buffer,
  position: number,
  progressed: () => void,
): Promise<void> {
  const writes: Promise<void>[] = [];
  for (let start = 0; start < block.length; start += WRITE_BYTES) {
    const length = Math.min(WRITE_BYTES, block.length - start);
    const written = answerTo((done) =>
      sftp.write(handle, block, start, length, position + start, done),
    );
    writes.push(written.then(progressed));
  }
  await Promise.all(writes);
}

function answerTo<T = void>(send: (done: Callback<T>) => void): Promise<T> {
  return new Promise((resolve, reject) => {
    send((error, value) => (error ? reject(error) : resolve(value as T)));
  });
}
