import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boundedMessages, message, sizeAt } from './messages.ts';

const of = (kind: string, body = '') => message(kind.charCodeAt(0), Buffer.from(body));
const errorOf = (text: string) => of('E', `C22P02\0M${text}\0P7\0\0`);

/** What is passed on, when the network cuts `wire` into reads of these sizes. */
function passed(wire: Buffer, sizes: number[]): Buffer {
  const messagesIn = boundedMessages();
  const blocks: Buffer[] = [];
  for (let at = 0, read = 0; at < wire.length; read++) {
    const piece = Buffer.from(wire.subarray(at, (at += sizes[read % sizes.length])));
    for (const block of messagesIn(piece)) blocks.push(Buffer.from(block));
    // The socket's next read goes into the same memory.
    piece.fill(0xff);
  }
  for (const block of blocks) {
    let end = 0;
    while (end < block.length) end += sizeAt(block, end);
    expect(end).toBe(block.length);
  }
  return Buffer.concat(blocks);
}

const readSizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });
const anyMessage = fc
  .tuple(fc.constantFrom(...'DTCZENAS'), fc.string({ maxLength: 40 }))
  .map(([kind, body]) => (kind === 'E' ? errorOf(body) : of(kind, body)));

test('passes on all but what the server says unasked, however the network cuts it', () =>
  fc.assert(
    fc.property(fc.array(anyMessage), readSizes, (messages, sizes) => {
      const wanted = messages.filter(([kind]) => !Buffer.from('NAS').includes(kind));
      expect(passed(Buffer.concat(messages), sizes)).toEqual(Buffer.concat(wanted));
    }),
    { seed: 1, numRuns: 200 },
  ));

test('shortens a long field between whole characters, and keeps the fields after it', () =>
  fc.assert(
    fc.property(fc.nat(3), readSizes, (pad, sizes) => {
      const text = `${'a'.repeat(pad)}${'🎉'.repeat(400)}${'z'.repeat(pad)}`;
      const [code, words, position] = passed(errorOf(text), sizes).toString('utf8', 5).split('\0');
      expect([code, position]).toEqual(['C22P02', 'P7']);
      expect(words).toMatch(/^Ma*🎉+ \.\.\. \(shortened\) \.\.\. 🎉+z*$/u);
    }),
    { seed: 1, numRuns: 30 },
  ));

test.each([
  ['D', 33 * 2 ** 20, 'A row is larger than the limit of 32 MB'],
  ['T', 2 * 2 ** 20, 'PostgreSQL would not'],
  ['Z', 3, 'PostgreSQL would not'],
])('refuses a %s message of %i bytes by its header alone', (kind, length, words) => {
  const header = of(kind);
  header.writeUInt32BE(length, 1);
  expect(() => passed(header, [5])).toThrow(words);
});

test('gives whole messages or a plain refusal for damaged input', () => {
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(anyMessage, { minLength: 1 }), changes, readSizes, (all, edits, sizes) => {
      const wire = Buffer.concat(all);
      for (const [at, byte] of edits) wire[at % wire.length] = byte;
      try {
        passed(wire, sizes);
      } catch (error) {
        expect(error.message).toMatch(/PostgreSQL would not|larger than the limit/);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
