import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { GridQuery } from '../../../contracts/grid.ts';
import { readQuery, withGridQuery } from './address.ts';

const QUERY: GridQuery = {
  sort: ['a&b', 'DESC'],
  filter: { q: '50% #1+', where: { net: { min: '9007199254740993' }, paid: null } },
};

test("a section's query is read back, and the rest of the address stays", () => {
  const search = withGridQuery('p.c=1&p.c=2&p.d=&sort=["x","ASC"]', 1, QUERY);
  expect(readQuery(search, 1)).toEqual({ query: QUERY, damaged: [] });
  expect(readQuery(search, 0).query).toEqual({ sort: ['x', 'ASC'] });
  expect(withGridQuery(withGridQuery(search, 1, {}), 0, {})).toBe('p.c=1&p.c=2&p.d=');
});

test.each(['', 'null', '{"were":{}}', '{"where":{"__proto__":1}}', '{}&filter={"q":"x"}'])(
  'the filter %j is damaged',
  (filter) => expect(readQuery(`filter=${filter}`, 0)).toEqual({ query: {}, damaged: ['filter'] }),
);

test('a filter that is cut off anywhere is damaged', () => {
  const search = withGridQuery('', 0, { filter: QUERY.filter });
  fc.assert(
    fc.property(fc.integer({ min: 'filter'.length, max: search.length - 1 }), (length) => {
      expect(readQuery(search.slice(0, length), 0).damaged).toEqual(['filter']);
    }),
    { seed: 17 },
  );
});
