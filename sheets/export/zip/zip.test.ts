import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import yauzl from 'yauzl';
import { textPiece, zip } from './zip.ts';

const LAZY = { lazyEntries: true };

async function entriesOf(archive: yauzl.ZipFile) {
  const entries: yauzl.Entry[] = [];
  archive.on('entry', (entry) => entries.push(entry));
  archive.on('entry', () => archive.readEntry()).readEntry();
  await once(archive, 'end');
  return entries;
}

test('pieces deflated apart make one entry with the right checksum', async () => {
  const parts = ['first ', '', 'é'.repeat(70_001), ' last'];
  const pieces = [...parts.map((part) => textPiece('a.txt', part)), textPiece('b.txt', 'b')];
  const archive: any = await promisify<Buffer, any, any>(yauzl.fromBuffer)(
    await buffer(zip(Readable.from(pieces))),
    LAZY,
  );
  const entries = await entriesOf(archive);
  expect(
    entries.map((entry) => [entry.fileName, entry.crc32, entry.versionNeededToExtract]),
  ).toEqual([
    ['a.txt', crc32(parts.join('')), 20],
    ['b.txt', crc32('b'), 20],
  ]);
  expect(await text(await promisify(archive.openReadStream).call(archive, entries[0]))).toBe(
    parts.join(''),
  );
});

test('sizes and offsets past 4 GB are written as zip64', async () => {
  // Nothing unpacks these pieces, so they can be zeros that claim any size.
  const large = { name: 'a', bytes: Buffer.alloc(1e6), size: 1.8e6, crc: 0 };
  const small = { name: 'b', bytes: Buffer.alloc(6), size: 10, crc: 2 };
  // The header, the data, the final block, and the sizes that follow them.
  const afterLarge = 31 + 5e9 + 2 + 24;
  const written = [
    { name: 'a', offset: 0, crc: 0, size: 9e9, packedSize: 5e9 + 2 },
    { name: 'b', offset: afterLarge, crc: 2, size: 10, packedSize: 8 },
  ];
  const output = await Readable.from(
    zip(Readable.from([...Array(5000).fill(large), small])),
  ).toArray();
  const length = output.reduce((sum, bytes) => sum + bytes.length, 0);
  // Only the end of the file is read.
  const end = Buffer.concat(output.slice(-10));
  const shift = length - end.length;
  const reader = new (yauzl.RandomAccessReader as any)();
  reader._readStreamForRange = (from: number, to: number) =>
    Readable.from([end.subarray(from - shift, to - shift)]);
  const archive = await promisify<any, number, any, any>(yauzl.fromRandomAccessReader)(
    reader,
    length,
    LAZY,
  );
  const read = (await entriesOf(archive)).map((entry) => ({
    name: entry.fileName,
    offset: entry.relativeOffsetOfLocalHeader,
    crc: entry.crc32,
    size: entry.uncompressedSize,
    packedSize: entry.compressedSize,
  }));
  expect(read).toEqual(written);
});
