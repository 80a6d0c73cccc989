import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../contracts/errors.ts';
import { upload } from './uploads.suite.ts';

const TYPES = { Key: 'text', Day: 'date', Sum: 'numeric(12,3)', Qty: 'integer', Note: 'text' };
const two = (number) => String(number).padStart(2, '0');

/** Most files leave their day order or decimal mark in doubt, which is where a slip does harm. */
const records = fc
  .tuple(fc.constantFrom(12, 12, 14, 28), fc.constantFrom(0, 0, 1, 5))
  .chain(([lastDay, cents]) =>
    fc.uniqueArray(
      fc.record({
        day: fc.integer({ min: 1, max: lastDay }),
        month: fc.integer({ min: 1, max: 12 }),
        whole: fc.oneof(fc.integer({ min: 1, max: 999 }), fc.integer({ min: 1000, max: 99_999 })),
        cents: fc.nat(9).map((chance) => (chance < cents ? 10 + chance * 17 : 0)),
        qty: fc.option(fc.nat(99)),
        note: fc.constantFrom(
          null,
          'paid',
          'a, b; c',
          'two\nlines',
          'the "best", by far',
          'Total Oil',
        ),
      }),
      {
        minLength: 5,
        maxLength: 14,
        comparator: (a, b) => a.whole === b.whole || (a.day === b.day && a.month === b.month),
      },
    ),
  );

const dialects = fc.record({
  separator: fc.constantFrom(',', ';', '\t'),
  dayFirst: fc.boolean(),
  marks: fc.constantFrom(['.', ','], [',', '.']),
  order: fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 }),
  quoteAll: fc.boolean(),
  lastLineEnd: fc.constantFrom('\n', ''),
});

const damages = fc.record({
  kind: fc.constantFrom(
    'lost',
    'extra',
    'swapped date',
    'digit of a date',
    'mark',
    'digit of a sum',
  ),
  row: fc.nat(),
  at: fc.nat(),
  digit: fc.constantFrom('', ...'0123456789'),
});

function meant({ day, month, whole, cents, qty, note }, index) {
  const sum = `${whole}.${two(cents)}0`;
  return [`K${index}`, `2025-${two(month)}-${two(day)}`, sum, qty?.toString() ?? null, note];
}

function written(
  { day, month, whole, cents, qty, note },
  index,
  { dayFirst, marks: [mark, group] },
) {
  const date = (dayFirst ? [day, month, 2025] : [month, day, 2025]).map(two).join('/');
  const sum = String(whole).replace(/\B(?=\d{3}$)/, group) + (cents ? mark + cents : '');
  return [`K${index}`, date, sum, String(qty ?? ''), note ?? ''];
}

function slipped([key, date, sum, ...rest], { kind, at, digit }) {
  const retyped = (text, length) =>
    text.slice(0, at % length) + digit + text.slice((at % length) + 1);
  if (kind === 'swapped date') date = date.replace(/(\d+)\/(\d+)/, '$2/$1');
  if (kind === 'digit of a date') date = retyped(date, 5);
  if (kind === 'digit of a sum') sum = retyped(sum, sum.length);
  if (kind === 'mark') sum = `${at % 90}${at % 2 ? '.' : ','}5`;
  return [key, date, sum, ...rest];
}

function lineOf(values, { separator, order, quoteAll }, damage?) {
  const fields = order.map((column) => {
    const text = values[column];
    const quote = quoteAll || /["\n]/.test(text) || text.includes(separator);
    return quote ? `"${text.replaceAll('"', '""')}"` : text;
  });
  if (damage?.kind === 'extra') fields.splice(damage.at % 6, 0, '');
  if (damage?.kind === 'lost') {
    const at = damage.at % 4;
    fields.splice(at, 2, fields[at] + fields[at + 1]);
  }
  return fields.join(separator);
}

test('under strict, one damage never stores a different value for another row', async () => {
  const seen = { loaded: 0, asked: 0 };
  const property = fc.asyncProperty(records, dialects, damages, async (all, dialect, damage) => {
    const victim = damage.row % all.length;
    const lines = all.map((record, index) => {
      const values = written(record, index, dialect);
      return index === victim
        ? lineOf(slipped(values, damage), dialect, damage)
        : lineOf(values, dialect);
    });
    const file = [lineOf(Object.keys(TYPES), dialect), ...lines].join('\n') + dialect.lastLineEnd;
    const outcome = await upload(file, TYPES, { strict: true }).catch((error) => error);
    if (outcome instanceof Refusal) return void seen.asked++;
    seen.loaded++;
    // A slip changes its own row, which nothing can know. A separator must not even do that.
    const ownRow = ['lost', 'extra'].includes(damage.kind) ? undefined : `K${victim}`;
    for (const row of outcome.rows.filter(([key]) => key !== ownRow)) {
      expect(all.map(meant), file).toContainEqual(row);
    }
  });
  await fc.assert(property, { seed: 20261226, numRuns: 1000 });
  expect(Math.min(seen.loaded, seen.asked)).toBeGreaterThan(50);
});
