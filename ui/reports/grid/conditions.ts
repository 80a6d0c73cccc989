// Edits of a filter, and the words for its conditions.
import type { Condition, GridFilter } from '../../../contracts/grid.ts';
import { type Notation, writeNumber } from '../../../contracts/number-notation.ts';
import { isNumeric } from '../../../contracts/rows.ts';
import type { ColumnView } from '../../../contracts/views.ts';

export function conditionsOf(filter: GridFilter | undefined): [key: string, Condition][] {
  return Object.entries(filter?.where ?? {});
}

export function conditionOn(filter: GridFilter | undefined, key: string): Condition | undefined {
  return conditionsOf(filter).find(([each]) => each === key)?.[1];
}

/** Whether it can leave a row out. An empty filter only asks for sums. */
export function isNarrowing(filter: GridFilter | undefined): boolean {
  return Boolean(filter?.q) || conditionsOf(filter).length > 0;
}

function filterOf(q: string | undefined, where: [string, Condition][]): GridFilter | undefined {
  const filter = { ...(q && { q }), ...(where.length > 0 && { where: Object.fromEntries(where) }) };
  return isNarrowing(filter) ? filter : undefined;
}

export function withSearch(filter: GridFilter | undefined, q: string): GridFilter | undefined {
  return filterOf(q, conditionsOf(filter));
}

/** Without a `condition`, the column's is taken away. */
export function withCondition(
  filter: GridFilter | undefined,
  key: string,
  condition?: Condition,
): GridFilter | undefined {
  const where = new Map(conditionsOf(filter));
  if (condition === undefined) where.delete(key);
  else where.set(key, condition);
  return filterOf(filter?.q, [...where]);
}

/** Null unless the column holds numbers. */
export function notationOf(column: ColumnView | undefined, locale: string): Notation | null {
  return column && isNumeric(column) ? { locale, isPercent: column.isPercent } : null;
}

export function valueText(value: string | number, notation: Notation | null): string {
  return notation ? writeNumber(value, notation) : String(value);
}

/** Follows the column's label: `contains "north"`, `from 10 to 20`. */
export function conditionText(condition: Condition, notation: Notation | null): string {
  if (condition === null) return 'has no value';
  if (typeof condition === 'boolean') return `is ${condition}`;
  if (typeof condition !== 'object')
    return notation ? `is ${writeNumber(condition, notation)}` : `is "${condition}"`;
  if ('empty' in condition) return 'is empty';
  if ('contains' in condition) return `contains "${condition.contains}"`;
  const [min, max] = [condition.min, condition.max].map((end) =>
    end === undefined ? end : valueText(end, notation),
  );
  if (min === undefined) return max === undefined ? 'has no limits' : `up to ${max}`;
  return max === undefined ? `from ${min}` : `from ${min} to ${max}`;
}
