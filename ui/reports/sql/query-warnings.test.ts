import { expect, test } from 'vitest';
import type { DatabaseSchema } from '../../../contracts/data-sources.ts';
import { DATE_PLACEHOLDERS } from '../../../contracts/parameters.ts';
import type { ValueType } from '../../../contracts/rows.ts';
import { queryWarnings, withoutCharacter } from './query-warnings.ts';

function table(name: string, columns: Record<string, ValueType>) {
  const flags = { nullable: true, hasDefault: false, generated: false };
  return {
    name,
    isView: false,
    columns: Object.entries(columns).map(([name, type]) => ({
      name,
      type,
      declaredType: type,
      ...flags,
    })),
  };
}

const schema: DatabaseSchema = {
  dialect: 'postgres',
  tables: [
    table('orders', { placed: 'datetime', due: 'date' }),
    table('billing.invoices', { placed: 'date', paid: 'datetime' }),
  ],
};
const warnings = (query: string) => queryWarnings(query, schema, DATE_PLACEHOLDERS);

test.each([
  'orders WHERE placed <= :end_date',
  'orders WHERE placed < :end_date',
  'orders WHERE "placed" <= :end_date::date',
  'orders o WHERE o.placed BETWEEN :start_date AND :end_date',
  'orders AS o, billing.invoices i WHERE :end_date >= o.placed',
  'billing.invoices WHERE PAID between date(:start_date) and :end_date',
])('warns that the last day is dropped in %s', (rest) => {
  const query = `SELECT * FROM ${rest}`;
  const [warning, ...others] = warnings(query);
  expect(query.slice(warning?.from, warning?.to)).toBe(':end_date');
  expect(warning?.message).toContain('< :end_date_exclusive');
  expect(others).toEqual([]);
});

test.each([
  'orders WHERE due <= :end_date',
  'orders WHERE placed < :end_date_exclusive',
  'orders WHERE placed < :end_date + 1',
  'orders WHERE placed::date <= :end_date',
  'orders WHERE :end_date >= placed::date',
  'orders WHERE date(placed) BETWEEN :start_date AND :end_date',
  'orders o, billing.invoices AS i WHERE i.placed <= :end_date',
  'billing.invoices WHERE placed <= :end_date',
  'orders -- placed <= :end_date',
])('finds nothing wrong with %s', (rest) => {
  expect(warnings(`SELECT * FROM ${rest}`)).toEqual([]);
});

test('points to a placeholder that is no parameter', () => {
  expect(warnings("SELECT :region, ':text'")).toEqual([
    {
      from: 7,
      to: 14,
      message: expect.stringContaining('Unknown placeholder :region'),
      undeclared: 'region',
    },
  ]);
});

test('marks a pasted character, and replaces it outside strings and comments only', () => {
  const query = "SELECT\u00a0'a\u00a0b',\u00a01 -- c\u00a0d";
  expect(warnings(query)).toMatchObject([
    { from: 6, to: 7, message: expect.stringContaining('a no-break space (U+00A0)') },
    { from: 13, to: 14 },
  ]);
  expect(withoutCharacter(query, 'postgres', '\u00a0')).toBe("SELECT 'a\u00a0b', 1 -- c\u00a0d");
});

test('points to a misplaced list, and tells of an own-rows parameter that limits nothing', () => {
  const own = { name: 'r', label: 'R', type: 'text', from: 'user.attributes.region' } as const;
  const found = (query: string) => queryWarnings(query, schema, ['r'], [own]);
  expect(found('SELECT 1 WHERE a IN (:r)')).toEqual([]);
  expect(found('')).toEqual([]);
  expect(found('SELECT 1 WHERE a = :r')).toMatchObject([
    { from: 19, to: 21, message: expect.stringContaining(':r is a list') },
  ]);
  expect(found("SELECT ':r' WHERE :r IS NOT NULL")).toMatchObject([
    { message: expect.stringContaining('not limited by :r') },
  ]);
});
