import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import yauzl from 'yauzl';
import { centralDirectory } from './records.ts';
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
  const written = [
    { name: 'a', offset: 0, crc: 1, size: 9e9, packedSize: 5e9 },
    { name: 'b', offset: 5e9, crc: 2, size: 10, packedSize: 8 },
  ];
  const start = 6e9;
  const directory = centralDirectory(written, start);
  // Stands in for a file of that size, with zeros in place of the entries.
  const padded = Buffer.concat([Buffer.alloc(100_000), directory]);
  const shift = start - 100_000;
  const reader = new (yauzl.RandomAccessReader as any)();
  reader._readStreamForRange = (from: number, to: number) =>
    Readable.from([padded.subarray(from - shift, to - shift)]);
  const archive = await promisify<any, number, any, any>(yauzl.fromRandomAccessReader)(
    reader,
    start + directory.length,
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
