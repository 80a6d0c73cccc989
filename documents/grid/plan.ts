// Checks a sort and a filter against a table's columns, and turns them into a plan for a thread.
import { DateTime } from 'luxon';
import { invalid, type Refusal } from '../../contracts/errors.ts';
import type { Condition, GridQuery } from '../../contracts/grid.ts';
import { isNumeric, isTime } from '../../contracts/rows.ts';
import { wordsOf } from '../../contracts/search.ts';
import { shorten } from '../../contracts/shorten.ts';
import { columnKeys } from '../column-keys.ts';
import { type Column, type ColumnFacts, factsOf } from '../columns.ts';
import type { Table } from '../table.ts';
import { endOfDayKey, isComparable, isStray, orderOf } from './order.ts';

/** A condition on the column at a place. `from` and `to` are keys of its `Order`. */
export type Test = { at: number } & (
  | { kind: 'null' }
  | { kind: 'empty' }
  | { kind: 'contains'; text: string }
  | { kind: 'equals'; key: string }
  | { kind: 'range'; from: string | null; to: string | null }
);

export interface Plan {
  locale: string;
  /** The places of the source's columns that are dropped first. Other places count without them. */
  hidden: number[];
  columns: ColumnFacts[];
  tests: Test[];
  words: string[];
  sort: { at: number; isDescending: boolean } | null;
  groupAt: number | null;
  /** Keeps only the rows behind these rows of a pivot, in their order if `isOrdered`. */
  behind?: { places: number[]; rowKeys: string[]; isOrdered: boolean };
}

type Value = string | number | boolean;

const DAY = /^\d{4}-\d\d-\d\d$/;
const EXPECTED = {
  text: 'text',
  integer: 'a number, such as 1250.5',
  decimal: 'a number, such as 1250.5',
  date: 'a date, such as 2026-03-04',
  datetime: 'a date or a time, such as 2026-03-04 or 2026-03-04 09:05:00',
  boolean: 'true or false',
};

function misfit({ label, type }: Column, value: Value): Refusal {
  const given = shorten(JSON.stringify(value), 100);
  return invalid({ filter: `The filter on "${label}" needs ${EXPECTED[type]}, and not ${given}` });
}

/** Refuses 30 February and 25:00. A year BC or past 9999 is taken as it comes. */
function isRealTime(text: string): boolean {
  if (!/^\d{4}-[\d :.T-]+$/.test(text)) return true;
  const iso = text.replace(' ', 'T');
  return !iso.includes('T24') && DateTime.fromISO(iso, { zone: 'utc' }).isValid;
}

function keyFor(column: Column, value: Value, locale: string): string {
  const text = column.type === 'text' ? String(value) : String(value).trim();
  const key = orderOf(column, locale).keyOf(text);
  if (column.type === 'text') return key;
  const isWrongTime = isTime(column) && !(isComparable(key) && isRealTime(text));
  if (isStray(key) || isWrongTime) throw misfit(column, value);
  return key;
}

function isWholeDay(column: Column, value: Value): boolean {
  return column.type === 'datetime' && DAY.test(String(value).trim());
}

function rangeTest(
  column: Column,
  at: number,
  [min, max]: (Value | undefined)[],
  locale: string,
): Test {
  if (column.type === 'boolean')
    throw invalid({
      filter: `The filter on "${column.label}" needs true or false, and not a range`,
    });
  const [from = null, to = null] = [min, max].map((end) => {
    if (end === undefined) return null;
    const key = keyFor(column, end, locale);
    if (isNumeric(column) && !isComparable(key)) throw misfit(column, end);
    return key;
  });
  const endsWithDay = max !== undefined && isWholeDay(column, max);
  return { at, kind: 'range', from, to: endsWithDay ? endOfDayKey(String(max).trim()) : to };
}

function testOf(column: Column, at: number, condition: Condition, locale: string): Test {
  if (condition === null) return { at, kind: 'null' };
  if (typeof condition === 'object') {
    if ('empty' in condition) return { at, kind: 'empty' };
    if ('contains' in condition) return { at, kind: 'contains', text: condition.contains };
    return rangeTest(column, at, [condition.min, condition.max], locale);
  }
  if (isWholeDay(column, condition)) return rangeTest(column, at, [condition, condition], locale);
  return { at, kind: 'equals', key: keyFor(column, condition, locale) };
}

/** An empty box of a form asks for nothing. */
export function isBlank(condition: Condition): boolean {
  if (condition === null || typeof condition !== 'object' || 'empty' in condition) return false;
  if ('contains' in condition) return condition.contains === '';
  return condition.min === undefined && condition.max === undefined;
}

/** Whether the filter can leave a row out. */
export function isFiltered({ filter }: GridQuery): boolean {
  return wordsOf(filter?.q).length > 0 || !Object.values(filter?.where ?? {}).every(isBlank);
}

function placeOfKey(keys: string[], key: string, field: 'sort' | 'filter'): number {
  const at = keys.indexOf(key);
  if (at !== -1) return at;
  const known = shorten(keys.join(', '), 500);
  const message = `The ${field} names the column "${shorten(key, 100)}", which is hidden or is not in this result. The columns are: ${known}`;
  throw invalid({ [field]: message });
}

/** Refuses a column that the table does not show, and a value that does not fit its column. */
export function planOf(
  table: Pick<Table, 'columns' | 'keyCount' | 'groupAt'>,
  { sort: wanted, filter }: GridQuery,
  { locale, hidden }: Pick<Plan, 'locale' | 'hidden'>,
): Plan {
  const { columns, groupAt } = table;
  const keys = columnKeys(table);
  const tests = Object.entries(filter?.where ?? {}).flatMap(([key, condition]) => {
    const at = placeOfKey(keys, key, 'filter');
    return isBlank(condition) ? [] : [testOf(columns[at] as Column, at, condition, locale)];
  });
  const sort = wanted
    ? { at: placeOfKey(keys, wanted[0], 'sort'), isDescending: wanted[1] === 'DESC' }
    : null;
  return {
    locale,
    hidden,
    columns: columns.map(factsOf),
    tests: tests.toSorted((one, other) => one.at - other.at),
    words: [...new Set(wordsOf(filter?.q))].sort(),
    sort,
    // A sort by another column takes the groups apart.
    groupAt: !sort || sort.at === groupAt ? groupAt : null,
  };
}
