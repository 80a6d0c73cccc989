import { Readable } from 'node:stream';
import { ObjectId } from 'mongodb';
import { Unavailable } from '../../contracts/errors.ts';
import type { Mongo } from '../mongo/connection.ts';
import { isDuplicate } from '../mongo/errors.ts';
import {
  CHUNK_BYTES,
  readChunks,
  writeChunks,
  type Chunk,
  type FileRecord,
} from './gridfs-chunks.ts';
import { checkFileId, checkRepeat } from './ids.ts';
import type { FileInfo, FileStore } from './port.ts';

const FORMAT = 1;
const PAGE = 500;
/** Sorts after every character that an id may hold. */
const BEYOND = '\x7f';

/**
 * The standard GridFS layout, in the bucket `fs`, so `mongofiles` reads it. We write it ourselves
 * because the driver's streams cannot tell a frozen server from a slow source or reader.
 */
export async function openGridFsFileStore(mongo: Mongo): Promise<FileStore> {
  const { db, run, durable } = mongo;
  const files = db.collection<FileRecord>('fs.files', durable);
  const chunks = db.collection<Chunk>('fs.chunks', durable);
  await mongo.checkFormat('file', FORMAT);
  await run(() => files.createIndex({ filename: 1 }, { unique: true }));
  await run(() => chunks.createIndex({ files_id: 1, n: 1 }, { unique: true }));

  function find(id: string): Promise<FileRecord | null> {
    return run(() => files.findOne({ filename: { $eq: id } }));
  }

  async function deleteChunks(fileId: ObjectId): Promise<void> {
    await run(() => chunks.deleteMany({ files_id: fileId }));
  }

  /**
   * The file is visible once its record exists. So the record is inserted last, and only if no
   * purge has removed the chunks meanwhile.
   */
  async function finish(record: FileRecord): Promise<void> {
    const count = Math.ceil(record.length / CHUNK_BYTES);
    if ((await run(() => chunks.countDocuments({ files_id: record._id }))) !== count) {
      throw new Error(`File ${record.filename} was purged while it was being written`);
    }
    try {
      await run(() => files.insertOne(record));
    } catch (error) {
      const stored = isDuplicate(error) && (await find(record.filename));
      if (!stored) throw error;
      checkRepeat(record.filename, stored.metadata.sha256, record.metadata.sha256);
      if (!stored._id.equals(record._id)) await deleteChunks(record._id);
    }
  }

  return {
    async write(id, source, createdAt) {
      checkFileId(id);
      const _id = new ObjectId();
      try {
        const { size, sha256 } = await writeChunks({ run, chunks }, _id, source);
        const layout = { length: size, chunkSize: CHUNK_BYTES };
        await finish({
          _id,
          filename: id,
          ...layout,
          uploadDate: createdAt ?? new Date(),
          metadata: { sha256 },
        });
        return { size, sha256 };
      } catch (error) {
        // In an outage the record may have got through, so the chunks are left to the purge.
        if (!(error instanceof Unavailable)) await deleteChunks(_id).catch(() => {});
        throw error;
      }
    },

    async read(id, start = 0) {
      const file = await find(id);
      return file && Readable.from(readChunks({ run, chunks }, file, start), { objectMode: false });
    },

    async stat(id) {
      const file = await find(id);
      return file && infoOf(file);
    },

    async *list(prefix) {
      let after = '';
      for (;;) {
        const filter = { filename: { $gt: after, $gte: prefix, $lt: prefix + BEYOND } };
        const page = await run(() =>
          files.find(filter).sort({ filename: 1 }).limit(PAGE).toArray(),
        );
        yield* page.map(infoOf);
        if (page.length < PAGE) return;
        after = page.at(-1)?.filename ?? after;
      }
    },

    async delete(id) {
      const file = await run(() => files.findOneAndDelete({ filename: { $eq: id } }));
      if (file) await deleteChunks(file._id);
    },

    async purgeUnfinished(time) {
      const begunBefore = ObjectId.createFromTime(Math.floor(Date.parse(time) / 1000));
      const orphans = chunks.aggregate<{ _id: ObjectId }>([
        { $match: { files_id: { $lt: begunBefore } } },
        { $group: { _id: '$files_id' } },
        { $lookup: { from: 'fs.files', localField: '_id', foreignField: '_id', as: 'records' } },
        { $match: { records: [] } },
      ]);
      for (const { _id } of await run(() => orphans.toArray())) await deleteChunks(_id);
    },

    async probe() {
      const { fsUsedSize, fsTotalSize } = await run(() => db.stats());
      // Hosted clusters do not report their disk space.
      if (!fsTotalSize) return { freeBytes: null, totalBytes: null };
      return { freeBytes: fsTotalSize - fsUsedSize, totalBytes: fsTotalSize };
    },
  };
}

function infoOf({ filename, length, uploadDate }: FileRecord): FileInfo {
  return { id: filename, size: length, createdAt: uploadDate.toISOString() };
}
