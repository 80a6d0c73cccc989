import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { extract, pack } from 'tar-stream';
import type { Bytes } from '../../adapters/file-store/port.ts';

export interface Entry {
  name: string;
  size: number;
  time: Date;
  content: Bytes;
}

const CHUNK_BYTES = 256 * 1024;

/** tar-stream's streams work in a pipeline, but are not typed as Node's. */
function writable(stream: object): Writable {
  return stream as Writable;
}

/** The entries as a .tar.gz. Throws what they throw. */
export async function* packEntries(entries: AsyncIterable<Entry>): AsyncGenerator<Uint8Array> {
  const tar = pack();
  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: CHUNK_BYTES });

  async function fill(): Promise<void> {
    for await (const { name, size, time, content } of entries) {
      const sink = tar.entry({ name, size, mtime: time, mode: 0o600 });
      await pipeline(content, writable(sink));
    }
    tar.finalize();
  }

  const source = Readable.from(tar, { objectMode: false });
  // A failed entry also destroys the tar, with an error that says less than the entry's own.
  source.on('error', () => {}).pipe(gzip);
  const filled = fill().catch((error: Error) => gzip.destroy(error));
  try {
    yield* gzip;
  } finally {
    tar.destroy();
    await filled;
  }
}

/** The entries of a .tar.gz. Each one's content must be read to its end before the next is taken. */
export async function* unpackEntries(archive: Readable): AsyncGenerator<Entry> {
  const tar = extract();
  const entries = tar[Symbol.asyncIterator]();
  // Its failure destroys the tar, and so reaches whoever is reading an entry.
  const fed = pipeline(archive, createGunzip({ chunkSize: CHUNK_BYTES }), writable(tar));
  fed.catch(() => {});
  try {
    for (let next = await entries.next(); !next.done; next = await entries.next()) {
      const { name, size, mtime } = next.value.header;
      yield { name, size, time: mtime, content: next.value as AsyncIterable<Uint8Array> };
    }
    await fed;
  } finally {
    tar.destroy();
  }
}
