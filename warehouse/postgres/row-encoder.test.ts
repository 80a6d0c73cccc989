import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeRows } from '../../contracts/rows.ts';
import { boundedMessages, HEADER_BYTES, sizeAt } from './messages.ts';
import { createRowEncoder } from './row-encoder.ts';

const TEXT = 25;

function int32(value: number) {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

function message(kind: string, ...parts: Buffer[]) {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(kind), int32(body.length + 4), body]);
}

function dataRow(cells: (string | null)[]) {
  const values = cells.flatMap((cell) =>
    cell === null ? [int32(-1)] : [int32(Buffer.byteLength(cell)), Buffer.from(cell)],
  );
  return message('D', Buffer.of(0, cells.length), ...values);
}

const unit = fc.constantFrom(...'aaaaaa\\\t\n\r\x01\x0e[]Né🎉');
const cell = fc.option(fc.string({ unit, maxLength: 20 }));
const rowsOfTwo = fc.array(fc.tuple(cell, cell));
const readSizes = fc.array(fc.integer({ min: 1, max: 70 }), { minLength: 1 });

test('reads the same rows however the network cuts the messages', () =>
  fc.assert(
    fc.property(rowsOfTwo, readSizes, (rows, sizes) => {
      const wire = Buffer.concat(rows.map(dataRow));
      const pieces: Buffer[] = [];
      for (let at = 0; at < wire.length; at += pieces.at(-1).length) {
        pieces.push(wire.subarray(at, at + sizes[pieces.length % sizes.length]));
      }
      const messagesIn = boundedMessages();
      const encoder = createRowEncoder([TEXT, TEXT]);
      const chunks = [];
      for (const block of pieces.flatMap((piece) => [...messagesIn(piece)])) {
        for (let at = 0; at < block.length; at += sizeAt(block, at)) {
          chunks.push(encoder.add(block, at + HEADER_BYTES, at + sizeAt(block, at)));
        }
      }
      chunks.push(encoder.flush());
      const read = chunks.flatMap((chunk) => (chunk ? decodeRows(chunk.bytes) : []));
      expect(read).toEqual(rows);
    }),
    { seed: 1, numRuns: 300 },
  ));
