import { expect, test } from 'vitest';
import { comparedPlaces } from './parameter-uses.ts';

test.each([
  ['year = :x', true],
  ['year<>:x AND 1', true],
  ['(:x <= year)', true],
  ['WHERE :x != year', true],
  ['year IN (:x)', true],
  ['year BETWEEN 1 AND :x', true],
  ['year = :x::int', false],
  ["name = :x || '%'", false],
  ["WHERE 'a' || :x = name", false],
  ['WHERE :x IS NULL', false],
  ['coalesce(:x, name)', false],
])('tells whether a value stands alone in a comparison: %s', (sql, isCompared) => {
  expect([...comparedPlaces(sql, 'postgres')]).toEqual(isCompared ? [sql.indexOf(':x')] : []);
});
