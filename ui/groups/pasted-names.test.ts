import { expect, test } from 'vitest';
import { batchesOf, isList, matchNames, MAX_PASTED_NAMES } from './pasted-names.ts';

const USERS = [
  { id: 'ann', username: 'ann', email: 'ann@example.com' },
  { id: 'anna', username: 'anna', email: 'anna@example.com' },
  { id: 'bob', username: 'Bob Ross', email: 'bob@example.com' },
  { id: 'pair', username: 'ann, anna', email: 'pair@example.com' },
  { id: 'twin', username: 'anna@example.com', email: 'twin@example.com' },
];

test.each([
  ['ANN\r\nbob ross\n\n', ['ann', 'bob'], []],
  ['ann;bob@example.com, ann@example.com\tan', ['ann', 'bob'], ['an']],
  ['ann@example.com bob@example.com', ['ann', 'bob'], []],
  ['"Ross, anna" <bob@example.com>; A. Lee <ann@example.com>', ['bob', 'ann'], []],
  ['ann, anna', ['pair'], []],
  ['ann bob', [], ['ann bob']],
  ['ann@example.com <bob@example.org>', ['ann'], ['<bob@example.org>']],
])('%j names %j, and not %j', (text, userIds, unknown) => {
  expect(matchNames(text, USERS)).toEqual({ userIds, unknown, ambiguous: [] });
});

test("one person's username that is another's address names neither", () => {
  expect(matchNames('anna@example.com', USERS)).toEqual({
    userIds: [],
    unknown: [],
    ambiguous: ['anna@example.com'],
  });
});

test('a name with a space is a search, and two names are a list', () => {
  expect(['Bob Ross', 'ann,', 'ann,bob', 'ann\nbob'].map(isList)).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

test('a long list is asked for in short requests, and a longer one is refused', () => {
  const names = Array.from({ length: 5000 }, (_, index) => `user${index}@example.com`);
  const batches = batchesOf(names.join(', '));
  expect(batches.flat()).toEqual(names);
  for (const batch of batches)
    expect(encodeURIComponent(JSON.stringify(batch)).length).toBeLessThan(8000);
  expect(() => batchesOf('a\n'.repeat(MAX_PASTED_NAMES + 1))).toThrow('At most 20000 names');
});

test('mutated lists find only users whose name or address they hold', () => {
  const pieces = ['ann', 'a', 'bob', '@example.com', ',', ';', '\n', ' ', '<', '>', '"', '\ud800'];
  let seed = 1;
  const next = () => pieces[(seed = (seed * 48271) % 2147483647) % pieces.length];
  for (let round = 0; round < 2000; round++) {
    const text = Array.from({ length: 8 }, next).join('');
    const asked = batchesOf(text).flat();
    for (const id of matchNames(text, USERS).userIds) {
      const { username, email } = USERS.find((user) => user.id === id)!;
      expect([username, email].some((name) => asked.includes(name) && text.includes(name))).toBe(
        true,
      );
    }
  }
});
