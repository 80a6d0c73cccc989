import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { GridQuery } from '../../contracts/grid.ts';
import { type Cell, decodeRows, type ResultColumn } from '../../contracts/rows.ts';
import { folded } from '../../contracts/search.ts';
import { rowStreamFrom } from '../../sheets/row-file/from-cells.ts';
import { readPage } from '../../sheets/row-file/page.ts';
import { columnKeys } from '../column-keys.ts';
import { columnsOf } from '../columns.ts';
import { partOf } from '../document.suite.ts';
import { tableOf } from '../table.ts';
import { arrangeInMemory } from './arrange.ts';
import { arrangedRows } from './parts.ts';
import { memoryScratch } from './scratch.ts';
import { containing } from './search.ts';
import { sorted } from './sort.ts';

async function arranged(
  column: Omit<ResultColumn, 'name'>,
  cells: Cell[],
  query: GridQuery,
  locale?: string,
): Promise<Cell[]> {
  const rows = cells.map((cell) => [cell]);
  const part = partOf([{ name: 'x', ...column }], rows, {}, locale);
  const { table } = await arrangedRows(part, query, async (plan, { open }) =>
    arrangeInMemory(await open(), plan),
  );
  return (await readPage(await table.openRows(), { offset: 0, limit: 100 })).flat();
}

const RISING: GridQuery = { sort: ['x', 'ASC'] };

it('puts text that does not fit its column after the values, and in no range', async () => {
  const cells = [null, 'n/a', 'NaN', '1e3', '-Inf', '007', '-2'];
  const type = 'decimal';
  expect(await arranged({ type }, cells, RISING)).toEqual([
    '-Inf',
    '-2',
    '007',
    '1e3',
    'NaN',
    'n/a',
    null,
  ]);
  expect(await arranged({ type }, cells, { filter: { where: { x: { min: 0 } } } })).toEqual([
    '1e3',
    '007',
  ]);
});

it("puts the numbers of SQLite's mixed column first, by their value", async () => {
  const column = { type: 'text', holdsNumbers: true } as const;
  expect(await arranged(column, ['b', '10', 'A', '9'], RISING)).toEqual(['9', '10', 'A', 'b']);
});

it("sorts text by the alphabet of the report's locale", async () => {
  const cells = ['Zebra', 'Äpfel', 'apple'];
  expect(await arranged({ type: 'text' }, cells, RISING, 'de')).toEqual([
    'Äpfel',
    'apple',
    'Zebra',
  ]);
  expect(await arranged({ type: 'text' }, cells, RISING, 'sv')).toEqual([
    'apple',
    'Zebra',
    'Äpfel',
  ]);
});

it.each([
  ['date', '2026-02-30'],
  ['date', '03/04/2026'],
  ['datetime', '2026-03-04 24:00'],
  ['datetime', '2026-03-04T09:00:00Z'],
  ['boolean', 'yes'],
  ['boolean', { min: 'true' }],
  ['integer', ''],
  ['integer', true],
  ['decimal', { max: 'NaN' }],
] as const)('refuses to filter a %s by %j', async (type, x) => {
  const filtering = arranged({ type }, [], { filter: { where: { x } } });
  await expect(filtering).rejects.toThrow('The filter on "x" needs');
});

it('gives each column a key of its own', async () => {
  const columns = ['a', 'a#1', 'a'].map((name) => ({ name, type: 'text' }) as const);
  expect(columnKeys(await tableOf(partOf(columns, [])))).toEqual(['a#2', 'a#1', 'a#3']);
});

it('merges many runs, and keeps the order of equal rows', async () => {
  const keys = fc.sample(fc.option(fc.nat(30)), { seed: 1, numRuns: 5200 });
  const rows = keys.map((key, at) => [key === null ? null : String(key), String(at)]);
  const columns = ['key', 'at'].map((name) => ({ name, type: 'integer' }) as const);
  const sorting = {
    places: [0],
    cellOf: ([key]: Cell[]) => key ?? null,
    rankOf: (key: string) => Math.floor(Number(key) / 10),
    keyOf: (key: string) => key,
    compare: (one: string, other: string) => Number(one) - Number(other),
  };
  const merged: Cell[][] = [];
  for await (const { bytes } of sorted(
    rowStreamFrom(columns, rows).chunks,
    sorting,
    memoryScratch(),
    30_000,
  ))
    merged.push(...decodeRows(bytes));
  expect(merged).toEqual(rows.toSorted(([a], [b]) => Number(a ?? 99) - Number(b ?? 99)));
});

const digits = (most: number) =>
  fc.string({ unit: fc.constantFrom(...'0014599'), minLength: 1, maxLength: most });
const numbers = fc
  .tuple(
    fc.constantFrom('', '-'),
    digits(9),
    digits(12),
    fc.constantFrom('', '', '', 'e-12', 'e+21'),
  )
  .map(([sign, whole, fraction, power]) => `${sign}${Number(whole)}.${fraction}${power}`);
const times = fc
  .date({ min: new Date('1990-01-01'), max: new Date('2040-01-01'), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, 23).replace('T', ' '));
const NUMBER_FORMATS = [
  undefined,
  '#,##0.00 "€"',
  '0.0%',
  '#,##0;(#,##0);"nil"',
  '0.00E+00',
  '# ?/?',
  '0.0,,"M"',
  '000-000',
  'General',
  '[>100]"high";0',
];
const TIME_FORMATS = [
  'd mmm yyyy',
  'dddd, mmmm d',
  'dd.mm.yy hh:mm',
  'h:mm AM/PM',
  'mmmmm',
  'mm:ss.0',
];

it('finds every piece of a value as it is shown, though it formats only some values', async () => {
  const cases = fc.oneof(
    fc.tuple(
      fc.constant('decimal' as const),
      fc.constantFrom(...NUMBER_FORMATS),
      fc.array(numbers, { minLength: 3 }),
    ),
    fc.tuple(
      fc.constant('datetime' as const),
      fc.constantFrom(...TIME_FORMATS),
      fc.array(times, { minLength: 3 }),
    ),
  );
  const locales = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'ja-JP');
  const property = fc.asyncProperty(
    cases,
    locales,
    fc.nat(),
    fc.nat(8),
    async ([type, format, cells], locale, from, length) => {
      const rows = cells.map((cell) => [cell]);
      const part = partOf({ x: type }, rows, { columns: [{ name: 'x', format }] }, locale);
      const [column] = (await columnsOf(part)).visible;
      const shown = cells.map((cell) => folded(column.show(cell)));
      const start = from % (shown[0].length || 1);
      const text = shown[0].slice(start, start + length + 1);
      const wanted = cells.map((cell, at) => shown[at].includes(text) || cell.includes(text));
      expect(cells.map(containing(column, text))).toEqual(wanted);
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 600 });
});
