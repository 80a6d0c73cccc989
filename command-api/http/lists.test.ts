import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pageOf } from './lists.ts';

it('gives the page that sorting the whole list would, ties included', () => {
  const sizes = fc.array(fc.nat(20), { maxLength: 100, size: 'max' });
  const direction = fc.constantFrom('asc' as const, 'desc' as const);
  const limit = fc.integer({ min: 1, max: 9 });
  const property = fc.property(
    sizes,
    direction,
    fc.nat(12),
    limit,
    (all, direction, offset, limit) => {
      const items = all.map((size, place) => ({ id: String(place), size }));
      const whole = items.toSorted((a, b) => a.size - b.size);
      if (direction === 'desc') whole.reverse();
      const page = { offset, limit, sort: { field: 'size', direction } };
      expect(pageOf(items, { filter: {}, page }, () => [])).toEqual({
        items: whole.slice(offset, offset + limit),
        total: items.length,
      });
    },
  );
  fc.assert(property, { seed: 3, numRuns: 200 });
});
