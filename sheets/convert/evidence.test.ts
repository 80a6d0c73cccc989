import { describe, expect, test } from 'vitest';
import { refusalOf, upload } from '../uploads.suite.ts';

function load(values: string, options = {}) {
  const type = /2025/.test(values) ? 'date' : 'numeric(12,3)';
  const lines = values.split(' ').map((value, index) => `${index};${value}\n`);
  return upload(`Id;Value\n${lines.join('')}`, { Id: 'integer', Value: type }, options);
}

const days = (...numbers) => numbers.map((day) => `${day}.04.2025`).join(' ');

describe('thin evidence', () => {
  test.each([
    [`${days(3, 5, 7, 9)} 04.13.2025`, 'dateOrder', 'DMY', '2025-04-03'],
    [`${days(1, 2, 3, 5, 6, 7, 8)} 04.13.2025 04.14.2025`, 'dateOrder', 'DMY', '2025-04-01'],
    [`${days(3, 5, 7, 9)} 04.13.2025 04.13.2025 04.13.2025`, 'dateOrder', 'DMY', '2025-04-03'],
    ['1.200 3.500 12.000 2.750 4.5', 'decimalMark', ',', '1200.000'],
    ['1.200 7 8 9 4.5', 'decimalMark', ',', '1200.000'],
  ])(
    '%s is a question under strict, and a warning without',
    async (values, field, answer, first) => {
      const { details } = await refusalOf(load(values, { strict: true }));
      expect(details.question).toMatchObject({
        field,
        text: expect.stringContaining('may be a slip'),
      });
      expect((await load(values, { strict: true, [field]: answer })).rows[0][1]).toBe(first);
      expect(await load(values)).toMatchObject({
        bad: [],
        warnings: [
          expect.stringMatching(new RegExp(`^Only .* set ".*" \\(${field}\\).*\\(strict\\)`)),
        ],
      });
    },
  );

  test.each([
    days(3, 5, 7, 25),
    days(3, 3, 3, 3, 3, 3, 25),
    days(1, 2, 3, 5, 6, 7, 25, 30),
    days(1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 25, 26, 30),
    '1.200 3.500 4,5',
    '1 2 3 4 5 4,5',
  ])('%s is enough', async (values) => {
    expect(await load(values, { strict: true })).toMatchObject({ bad: [], warnings: [] });
  });
});

describe.each([true, false])('a saved answer, with strict %s', (strict) => {
  test.each([
    [days(3, 25, 5, 28), 'dateOrder', 'MDY', 'DMY'],
    ['1,200 2,50', 'decimalMark', '.', ','],
  ])('is a question for %s', async (values, field, saved, right) => {
    const options = { strict, saved: { [field]: saved } };
    const { details } = await refusalOf(load(values, options));
    expect(details.question).toMatchObject({
      field,
      text: expect.stringContaining('configuration'),
    });
    expect((await load(values, { ...options, [field]: right })).bad).toEqual([]);
    expect((await load(values, { ...options, [field]: saved })).bad).not.toEqual([]);
  });

  test('stands where the file says nothing, or mostly agrees', async () => {
    const options = { strict, saved: { dateOrder: 'DMY' } };
    expect((await load(days(3), options)).rows).toEqual([['0', '2025-04-03']]);
    const { rows, errors, warnings } = await load(`${days(3, 25, 26)} 04.13.2025`, options);
    expect([rows.length, Object.keys(errors), warnings]).toEqual([3, ['5'], []]);
  });
});

test('one slip in favour of a saved answer does not outweigh the file', async () => {
  const [values, saved] = [`${days(3, 25, 26)} 04.13.2025`, { dateOrder: 'MDY' }];
  expect((await refusalOf(load(values, { saved, strict: true }))).code).toBe('ambiguous_date');
  expect((await load(values, { saved })).warnings).toEqual([expect.stringContaining('expects')]);
});
