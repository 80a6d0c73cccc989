import { createHash } from 'node:crypto';
import { Binary, type Collection, type ObjectId } from 'mongodb';
import type { Mongo } from '../mongo/connection.ts';
import type { Bytes, Written } from './port.ts';

export const CHUNK_BYTES = 255 * 1024;
/** How many chunks go in one request: about 2 MB. */
const AT_ONCE = 8;
const SMALL_FILE_BYTES = 32 * 1024;

export interface Chunk {
  files_id: ObjectId;
  n: number;
  data: Binary;
}

export interface FileRecord {
  _id: ObjectId;
  filename: string;
  length: number;
  chunkSize: number;
  uploadDate: Date;
  metadata: { sha256: string };
}

export interface Chunks {
  run: Mongo['run'];
  chunks: Collection<Chunk>;
}

export async function writeChunks(
  { run, chunks }: Chunks,
  fileId: ObjectId,
  source: Bytes,
): Promise<Written> {
  const hash = createHash('sha256');
  // Most files are small, and 2 MB for each would keep the garbage collector busy.
  let held = Buffer.allocUnsafe(SMALL_FILE_BYTES);
  let filled = 0;
  let size = 0;

  async function flush(): Promise<void> {
    const batch: Chunk[] = [];
    for (let start = 0; start < filled; start += CHUNK_BYTES) {
      const data = new Binary(held.subarray(start, Math.min(start + CHUNK_BYTES, filled)));
      batch.push({ files_id: fileId, n: (size + start) / CHUNK_BYTES, data });
    }
    await run(() => chunks.insertMany(batch));
    size += filled;
    filled = 0;
  }

  for await (const bytes of source) {
    hash.update(bytes);
    for (let taken = 0; taken < bytes.length;) {
      const part = bytes.subarray(taken, taken + held.length - filled);
      held.set(part, filled);
      filled += part.length;
      taken += part.length;
      if (filled === AT_ONCE * CHUNK_BYTES) await flush();
      else if (filled === held.length) held = Buffer.concat([held], AT_ONCE * CHUNK_BYTES);
    }
  }
  if (filled > 0) await flush();
  return { size, sha256: hash.digest('hex') };
}

/** Each request stands alone, so a slow reader holds no cursor and no connection. */
export async function* readChunks(
  { run, chunks }: Chunks,
  file: FileRecord,
  start: number,
): AsyncIterable<Uint8Array> {
  const count = Math.ceil(file.length / file.chunkSize);
  for (let first = Math.floor(start / file.chunkSize); first < count; first += AT_ONCE) {
    const end = Math.min(first + AT_ONCE, count);
    const filter = { files_id: file._id, n: { $gte: first, $lt: end } };
    const page = await run(() => chunks.find(filter).sort({ n: 1 }).toArray());
    if (page.length !== end - first) {
      throw new Error(`File ${file.filename} is incomplete: it was deleted or damaged`);
    }
    for (const { n, data } of page) {
      yield data.value().subarray(Math.max(start - n * file.chunkSize, 0));
    }
  }
}
