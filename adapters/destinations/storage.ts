// What a folder, an SFTP server and a bucket have in common.
import { randomBytes } from 'node:crypto';
import { final } from './failures.ts';
import { isUnfinished } from './leftovers.ts';
import type { OutgoingFile } from './port.ts';
import { NEVER_STOPPED, TEST_TEXT, type Transport } from './transport.ts';

const MAX_NAME_BYTES = 255;

export interface Storage {
  /** The file appears whole or not at all. Its name has been checked. */
  put(file: OutgoingFile, messageId: string, signal: AbortSignal): Promise<void>;
  remove(name: string): Promise<void>;
  probe(): Promise<void>;
  close(): Promise<void>;
}

export function storageTransport(storage: Storage): Transport {
  /** The message that each name was written for. */
  const written = new Map<string, string>();

  function claimNames(messageId: string, files: OutgoingFile[]): void {
    const names = new Set<string>();
    for (const { name } of files) {
      checkName(name);
      if (names.has(name) || (written.get(name) ?? messageId) !== messageId) {
        throw final('Two files of this delivery have the same name', name);
      }
      names.add(name);
    }
    for (const name of names) written.set(name, messageId);
  }

  return {
    async send({ id, files }, signal) {
      claimNames(id, files);
      for (const file of files) await storage.put(file, id, signal);
    },

    async test() {
      const name = `almanac-test-${randomBytes(4).toString('hex')}.txt`;
      const open = async (): Promise<Buffer[]> => [Buffer.from(`${TEST_TEXT}\n`)];
      await storage.put({ name, contentType: 'text/plain', open }, name, NEVER_STOPPED);
      // An account that may only write is enough for deliveries.
      return storage.remove(name).then(
        () => 'A test file was written and removed.',
        () => `A test file was written, but could not be removed: ${name}`,
      );
    },

    probe: () => storage.probe(),
    close: () => storage.close(),
  };
}

/** A bad name is refused and not mended, since two mended names could become one. */
function checkName(name: string): void {
  if (Buffer.byteLength(name) > MAX_NAME_BYTES) {
    throw final(`A file's name is longer than ${MAX_NAME_BYTES} bytes`, name);
  }
  // Windows drops the dots and spaces that end a name, and reads a colon as a drive or a stream.
  const isPath = /^[. ]*$|[/\\]/.test(name) || (process.platform === 'win32' && name.includes(':'));
  if (isPath || /[\p{Cc}\p{Cs}]/u.test(name) || isUnfinished(name)) {
    throw final("A file's name is not a plain name", JSON.stringify(name));
  }
}
