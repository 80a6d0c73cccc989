import { createHash, randomBytes } from 'node:crypto';
import { buffer, text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { all } from '../common.suite.ts';
import type { FileStore } from './port.ts';

const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

/** The store is empty at first, and the tests share it. `leftovers` counts unfinished pieces. */
export function fileStoreSuite(current: () => FileStore, leftovers: () => Promise<number>) {
  const ids = async (prefix: string) =>
    (await all(current().list(prefix))).map(({ id }) => id).sort();

  test.each([0, 1, 255 * 1024, 8 * 255 * 1024, 5_000_001])('keeps %i bytes', async (size) => {
    const [files, id, bytes] = [current(), `sizes/${size}.bin`, randomBytes(size)];
    function* reusingOneBuffer() {
      const piece = Buffer.alloc(700_001);
      for (let at = 0; at < size; at += piece.length)
        yield piece.subarray(0, bytes.copy(piece, 0, at));
    }
    expect(await files.write(id, reusingOneBuffer())).toEqual({ size, sha256: sha256(bytes) });
    expect(await files.stat(id)).toEqual({ id, size, createdAt: expect.stringMatching(/^20.*Z$/) });
    for (const start of [0, Math.floor(size * 0.6), size, size + 5]) {
      expect(sha256(await buffer(await files.read(id, start)))).toBe(sha256(bytes.subarray(start)));
    }
  });

  test('lists by any prefix, and deletes', async () => {
    const files = current();
    for (const id of ['a/b/1', 'a/b2', 'a.b', 'axb']) await files.write(id, [Buffer.from(id)]);
    expect(await ids('a/')).toEqual(['a/b/1', 'a/b2']);
    expect(await ids('a/b/')).toEqual(['a/b/1']);
    expect(await ids('a.')).toEqual(['a.b']);
    expect(await ids('')).toContain('a/b/1');
    for (const id of ['a/b2', 'a/b2', 'a/b']) await files.delete(id);
    expect(await ids('a')).toEqual(['a.b', 'a/b/1', 'axb']);
    expect([await files.read('a/b2'), await files.stat('a'), await files.read('a/b')]).toEqual([
      null,
      null,
      null,
    ]);
  });

  test('a file never changes, though its write may be repeated', async () => {
    const files = current();
    await files.write('fixed', [Buffer.from('first')]);
    await files.write('fixed', [Buffer.from('first')]);
    await expect(files.write('fixed', [Buffer.from('other')])).rejects.toThrow('already exists');
    expect(await text(await files.read('fixed'))).toBe('first');
    expect(await leftovers()).toBe(0);
  });

  test('a source that throws leaves nothing', async () => {
    const failure = new Error('The query failed');
    function* source() {
      yield Buffer.alloc(3_000_000);
      throw failure;
    }
    await expect(current().write('failed', source())).rejects.toBe(failure);
    expect([await current().stat('failed'), await leftovers()]).toEqual([null, 0]);
  });

  test('an unfinished file is unseen, and a purge takes it only once it is old', async () => {
    const files = current();
    const before = await ids('');
    let finish;
    async function* stalling() {
      yield Buffer.alloc(3_000_000);
      await new Promise((resolve) => (finish = resolve));
    }
    const writing = files.write('stalled', stalling());
    await expect.poll(() => finish).toBeDefined();
    expect(await ids('')).toEqual(before);
    await files.purgeUnfinished(new Date(Date.now() - 600_000).toISOString());
    expect(await leftovers()).toBe(1);
    await files.purgeUnfinished(new Date(Date.now() + 600_000).toISOString());
    expect(await leftovers()).toBe(0);
    finish();
    await expect(writing).rejects.toThrow();
    expect(await ids('')).toEqual(before);
    expect(await text(await files.read('fixed'))).toBe('first');
  });

  test.each(['../out', 'a/../fixed', '/fixed', 'a//b', 'a\\b', '.', '', 'a\0'])(
    'has no file %j',
    async (id) => {
      const files = current();
      await expect(files.write(id, [])).rejects.toThrow('no valid file id');
      await files.delete(id);
      expect([await files.read(id), await files.stat(id)]).toEqual([null, null]);
    },
  );

  test('tells the free space', async () => {
    const { freeBytes, totalBytes } = await current().probe();
    expect(freeBytes).toBeGreaterThan(0);
    expect(totalBytes).toBeGreaterThanOrEqual(freeBytes);
  });
}
