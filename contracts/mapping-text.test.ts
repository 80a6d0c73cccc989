import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mutationsOf } from '../tests/harness/mutations.ts';
import { formatMapping, parseMapping } from './uploads.ts';

test('reads pairs whatever their spacing, and quoted names', () => {
  expect(parseMapping(' Name : name ,,\r\n"Price, net: EUR" : price\nSize 5":size, ')).toEqual([
    { title: 'Name', column: 'name' },
    { title: 'Price, net: EUR', column: 'price' },
    { title: 'Size 5"', column: 'size' },
  ]);
});

test.each(['Name', 'Name:', ':name', 'a:b:c', 'a:b, c', '"a:b', '"a"b:c', 'a:\nb'])(
  'refuses %j',
  (typed) => {
    expect(parseMapping(typed)).toBeNull();
  },
);

test('any title survives being written and read', () => {
  const name = fc
    .string({ unit: fc.constantFrom('a', 'é', ' ', ',', ':', '"', '\n') })
    .map((text) => text.trim())
    .filter((text) => text !== '');
  const mapping = fc.array(fc.record({ title: name, column: name }));
  fc.assert(
    fc.property(mapping, (columns) => {
      expect(parseMapping(formatMapping(columns))).toEqual(columns);
    }),
    { seed: 6 },
  );
});

test('mutated text is refused, or gives a mapping that survives being written', () => {
  const texts = mutationsOf('Name:name, "Price, ""net"": EUR":price\nSize:size', '",: \n');
  const property = fc.property(texts, (typed) => {
    const columns = parseMapping(typed);
    expect(columns && parseMapping(formatMapping(columns))).toEqual(columns);
  });
  fc.assert(property, { seed: 6, numRuns: 2000 });
});
