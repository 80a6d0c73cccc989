import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineAt, placeAt, withSubtotals } from './lines.ts';
import { LINE_HEIGHT, MAX_DRAWN_HEIGHT, scrollFor, topAfter } from './scroll-scale.ts';

const SEEDED = { seed: 17, numRuns: 200 };

test('lines and places agree with a plain list, in whatever order the subtotals are learnt', () => {
  fc.assert(
    fc.property(fc.array(fc.boolean(), { maxLength: 40 }), fc.nat(40), (endsGroup, cut) => {
      const places = endsGroup.flatMap((ends, row) => (ends ? [row, row + 0.5] : [row]));
      const subtotals = withSubtotals(withSubtotals([], places.slice(cut)), places);
      const withTotal = [...places, endsGroup.length];
      expect(withTotal.map((_, line) => placeAt(subtotals, line))).toEqual(withTotal);
      expect(withTotal.map((place) => lineAt(subtotals, place))).toEqual([...withTotal.keys()]);
      expect(withSubtotals(subtotals, places)).toBe(subtotals);
    }),
    SEEDED,
  );
});

test('in 5,000,000 rows a wheel skips none, and the scroll bar reaches both ends', () => {
  const extent = { scroll: MAX_DRAWN_HEIGHT - 500, top: 5_000_000 * LINE_HEIGHT - 500 };
  const tops = fc.integer({ min: 2000, max: extent.top - 2000 });
  fc.assert(
    fc.property(tops, fc.integer({ min: -1000, max: 1000 }), (top, step) => {
      const before = { top, scroll: scrollFor(top, extent) };
      expect(topAfter(before, before.scroll + step, extent)).toBe(top + step);
      expect(topAfter(before, 0, extent)).toBe(0);
      expect(topAfter(before, extent.scroll, extent)).toBe(extent.top);
    }),
    SEEDED,
  );
  expect(topAfter({ top: 0, scroll: 0 }, extent.scroll / 2, extent)).toBe(extent.top / 2);
});
