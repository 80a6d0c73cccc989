import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import type { Bytes } from '../../adapters/file-store/port.ts';
import { type EventLog, MAX_APPEND_BYTES } from '../../adapters/event-log/port.ts';
import { appendInOrder } from './restore.ts';
import { packEntries, unpackEntries } from './tar.ts';

async function* one(size: number, content: Bytes) {
  yield { name: 'files/a', size, time: new Date(), content };
}

test('a source that fails half-way fails the archive with its own error', async () => {
  async function* failing() {
    yield Buffer.alloc(10);
    throw new Error('The disk is gone');
  }
  await expect(buffer(packEntries(one(20, failing())))).rejects.toThrow('The disk is gone');
});

test('a file shorter than it was listed fails the archive', async () => {
  await expect(buffer(packEntries(one(20, [Buffer.alloc(10)])))).rejects.toThrow('Size mismatch');
});

test('a source is read no faster than the archive, and is let go when that is left', async () => {
  const chunk = randomBytes(1 << 16);
  const source = { chunks: 0, isClosed: false };
  async function* endless() {
    try {
      for (;;) yield (source.chunks++, chunk);
    } finally {
      source.isClosed = true;
    }
  }
  const archive = packEntries(one(2 ** 40, endless()));
  await archive.next();
  await archive.return(undefined);
  await expect.poll(() => source.isClosed).toBe(true);
  expect(source.chunks).toBeLessThan(100);
});

test('an archive that is cut off anywhere fails, and never hangs', async () => {
  const whole = await buffer(packEntries(one(3000, [randomBytes(3000)])));
  async function read(bytes: Buffer) {
    for await (const { content } of unpackEntries(Readable.from([bytes])))
      await buffer(Readable.from(content));
  }
  await read(whole);
  for (let cut = 1; cut < whole.length; cut += cut < 12 ? 1 : 97) {
    await expect(read(whole.subarray(0, -cut))).rejects.toThrow();
  }
});

test('events go in their order, in as few appends as the limit allows', async () => {
  const data = 'x'.repeat(MAX_APPEND_BYTES * 0.4);
  const event = (stream: string, revision: number) => ({
    stream,
    revision,
    id: '',
    type: 'T',
    data,
    metadata: '',
  });
  const appends: unknown[] = [];
  const log = {
    append: async (stream, expected, events) =>
      String(appends.push([stream, expected, events.length])),
  } as EventLog;
  await appendInOrder(
    log,
    [event('a', 0), event('a', 1), event('a', 2), event('b', 0), event('a', 3)],
    false,
  );
  expect(appends).toEqual([
    ['a', -1, 2],
    ['a', 1, 1],
    ['b', -1, 1],
    ['a', 2, 1],
  ]);
});
