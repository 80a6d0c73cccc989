// Says in words what a filter left of a table, for the reader of a file.
import { counted } from '../../contracts/counted.ts';
import type { Condition, GridFilter } from '../../contracts/grid.ts';
import { columnKeys } from '../column-keys.ts';
import type { Table } from '../table.ts';
import { isBlank } from './plan.ts';

function conditionText(condition: Condition): string {
  if (condition === null) return 'has no value';
  if (typeof condition !== 'object') return `is "${condition}"`;
  if ('contains' in condition) return `contains "${condition.contains}"`;
  const { min, max } = condition;
  if (min === undefined) return `is at most ${max}`;
  return max === undefined ? `is at least ${min}` : `is from ${min} to ${max}`;
}

/** `table` has the rows that match, of `wholeCount`. */
export function filterNotes(table: Table, wholeCount: number, { q, where }: GridFilter): string[] {
  const keys = columnKeys(table);
  const conditions = Object.entries(where ?? {})
    .filter(([, condition]) => !isBlank(condition))
    .map(([key, each]) => `${table.columns[keys.indexOf(key)]?.label} ${conditionText(each)}.`);
  return [
    `Filtered: ${table.rowCount.toLocaleString('en')} of ${counted(wholeCount, 'row')}.`,
    ...(q?.trim() ? [`The search is "${q.trim()}".`] : []),
    ...conditions,
  ];
}
