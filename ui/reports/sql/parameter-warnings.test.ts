import { expect, test } from 'vitest';
import type { Parameter } from '../../../contracts/parameters.ts';
import type { Dialect } from '../../../contracts/tables.ts';
import { parameterWarnings, usedNames } from './parameter-warnings.ts';
import { queryWarnings } from './query-warnings.ts';

const declare = (name: string, more: Partial<Parameter> = {}): Parameter => ({
  name,
  label: name,
  type: more.choicesQuery ? 'choice' : 'text',
  ...more,
});
const X = declare('x', { optional: true });

function messages(sql: string, all: Parameter[], of?: Parameter, dialect: Dialect = 'postgres') {
  return parameterWarnings(sql, dialect, all, of).map(({ message }) => message);
}

test.each([
  'WHERE a = :x',
  'WHERE :x <= a',
  'WHERE a = :x::int',
  "WHERE a LIKE '%' || :x || '%'",
  'WHERE coalesce(a, 0) = :x',
  'JOIN u ON u.a = :x',
  'GROUP BY a HAVING sum(b) > :x',
  'WHERE extract(year FROM d) = :x',
  'WHERE a = :x -- OR :x IS NULL',
  'WHERE a = :x AND b IS NULL',
  'WHERE :x IS NULL OR a = :x UNION SELECT 1 FROM u WHERE a = :x',
])('a blank matches nothing in %s', (rest) => {
  const sql = `SELECT 1 FROM t ${rest}`;
  const [warning, ...others] = parameterWarnings(sql, 'postgres', [X]);
  expect(warning?.message).toContain('(:x IS NULL OR col = :x)');
  expect([sql.slice(warning?.from, warning?.to), others]).toEqual([':x', []]);
  expect(messages(sql, [declare('x')])).toEqual([]);
});

test.each([
  'WHERE (:x IS NULL OR a = :x OR b = :x)',
  'WHERE a = :x OR :x is null',
  'WHERE :x::int IS NULL OR a = :x',
  'WHERE CAST(:x AS text) IS NULL OR a = :x',
  'WHERE a = COALESCE(:x, a)',
  'WHERE COALESCE(a = :x, true)',
  'WHERE a IS NOT DISTINCT FROM :x',
  'WHERE a <=> :x',
  'WHERE :x IS NULL OR a IN (SELECT a FROM u WHERE b = :x)',
  'WHERE a = 1 ORDER BY a = :x',
])('a blank is provided for in %s', (rest) => {
  expect(messages(`SELECT :x FROM t ${rest}`, [X])).toEqual([]);
});

test("a list is shown its own pattern, and CONCAT is the dialect's", () => {
  const list = { ...X, multiple: true };
  expect(messages('SELECT 1 WHERE a IN (:x)', [list])).toEqual([
    expect.stringContaining('(:x IS NULL OR col IN (:x))'),
  ]);
  const like = "SELECT 1 WHERE a LIKE CONCAT('%', :x, '%')";
  expect(messages(like, [X])).toEqual([]);
  expect(messages(like, [X], undefined, 'mysql')).toHaveLength(1);
});

const ME = declare('me', { from: 'user.email' });
const REGION = declare('region', { choicesQuery: 'SELECT r FROM t WHERE boss = :me' });
const SHOP = declare('shop', { choicesQuery: 'SELECT s FROM t WHERE r = :region' });

test('choices in an own-rows report are limited directly, or by a required choice that is', () => {
  const open = ['These choices are not limited by :me, so everyone sees all of them.'];
  const all = [REGION, SHOP, ME];
  expect(messages('SELECT s FROM t', all, SHOP)).toEqual(open);
  expect(messages('SELECT s FROM t', [REGION, SHOP], SHOP)).toEqual([]);
  expect(messages('SELECT s FROM t WHERE boss = :me', all, SHOP)).toEqual([]);
  const ofRegion = 'SELECT s FROM t WHERE :region IS NULL OR r = :region';
  expect(messages(ofRegion, all, SHOP)).toEqual([]);
  expect(messages(ofRegion, [{ ...REGION, optional: true }, SHOP, ME], SHOP)).toEqual(open);
});

test('a section is limited through its choices, unless one on the way may be blank', () => {
  const sql = 'SELECT 1 FROM t WHERE s = :shop';
  expect(messages(sql, [ME, REGION, SHOP])).toEqual([]);
  expect(messages(sql, [ME, { ...REGION, optional: true }, SHOP])).toEqual([
    "This query is not limited by :me, so it can show anyone's rows.",
  ]);
});

test("a parameter that only another's choices use is used", () => {
  expect([...usedNames(['SELECT :shop'], [SHOP, X])]).toEqual(['shop', 'region']);
});

test('choices that use a later parameter are told to move it, and not to add it', () => {
  const schema = { dialect: 'postgres' as const, tables: [] };
  const warnings = queryWarnings('SELECT :region, :other', schema, [], [SHOP, REGION], SHOP);
  expect(warnings.map(({ undeclared }) => undeclared)).toEqual([undefined, 'other']);
  expect(warnings[0]?.message).toContain('Move :region above :shop');
});
