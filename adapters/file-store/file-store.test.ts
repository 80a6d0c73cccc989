import { randomBytes } from 'node:crypto';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { GridFSBucket } from 'mongodb';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { newMongoDatabase } from '../../tests/stack/shared.ts';
import { describeWith } from '../../tests/stack/skip.ts';
import { scratchPaths } from '../common.suite.ts';
import { connectMongo } from '../mongo/connection.ts';
import { fileStoreSuite } from './file-store.suite.ts';
import { openFolderFileStore } from './folder.ts';
import { openGridFsFileStore } from './gridfs.ts';

const describeMongo = await describeWith('mongodb');
const newPath = scratchPaths();

describe('a folder', () => {
  const dir = newPath();
  const files = openFolderFileStore(dir);

  fileStoreSuite(
    () => files,
    async () => (await readdir(join(dir, '~unfinished'))).length,
  );

  test('files and folders are private', async () => {
    await files.write('private/file', []);
    const mode = async (path) => (await stat(join(dir, path))).mode & 0o777;
    expect(await Promise.all(['', 'private', 'private/file'].map(mode))).toEqual([
      0o700, 0o700, 0o600,
    ]);
  });
});

describeMongo('GridFS', () => {
  let mongo, files;
  beforeAll(async () => {
    mongo = await connectMongo(await newMongoDatabase());
    files = await openGridFsFileStore(mongo);
  });
  afterAll(() => mongo?.close());

  fileStoreSuite(
    () => files,
    async () => {
      const finished = await mongo.db.collection('fs.files').distinct('_id');
      const chunks = mongo.db.collection('fs.chunks');
      return (await chunks.distinct('files_id', { files_id: { $nin: finished } })).length;
    },
  );

  test("the driver's own GridFS reader reads what we wrote", async () => {
    const bytes = randomBytes(2_500_000);
    await files.write('standard', [bytes]);
    const read = await buffer(new GridFSBucket(mongo.db).openDownloadStreamByName('standard'));
    expect(read.equals(bytes)).toBe(true);
  });

  test('a missing chunk is an error and not a shorter file', async () => {
    await files.write('damaged', [Buffer.alloc(600_000)]);
    const { _id } = await mongo.db.collection('fs.files').findOne({ filename: 'damaged' });
    await mongo.db.collection('fs.chunks').deleteOne({ files_id: _id, n: 2 });
    await expect(buffer(await files.read('damaged'))).rejects.toThrow('incomplete');
  });
});
