// Says in words what a filter left of a table, for the reader of a file.
import { counted } from '../../contracts/counted.ts';
import type { Condition, GridFilter } from '../../contracts/grid.ts';
import { writeNumber } from '../../contracts/number-notation.ts';
import { isNumeric } from '../../contracts/rows.ts';
import { columnKeys } from '../column-keys.ts';
import type { Column } from '../columns.ts';
import { isPercent } from '../excel-format.ts';
import type { Table } from '../table.ts';
import { isBlank } from './plan.ts';

function conditionText(column: Column, condition: Condition, locale: string): string {
  const notation = { locale, isPercent: isPercent(column.format) };
  const write = (value: unknown): string =>
    isNumeric(column) ? writeNumber(String(value), notation) : String(value);
  if (condition === null) return 'has no value';
  if (typeof condition !== 'object')
    return isNumeric(column) ? `is ${write(condition)}` : `is "${condition}"`;
  if ('empty' in condition) return 'is empty';
  if ('contains' in condition) return `contains "${condition.contains}"`;
  const { min, max } = condition;
  if (min === undefined) return `is at most ${write(max)}`;
  return max === undefined ? `is at least ${write(min)}` : `is from ${write(min)} to ${write(max)}`;
}

/** `table` has the rows that match, of `wholeCount`. */
export function filterNotes(
  table: Table,
  wholeCount: number,
  { q, where }: GridFilter,
  locale: string,
): string[] {
  const keys = columnKeys(table);
  const conditions = Object.entries(where ?? {})
    .filter(([, condition]) => !isBlank(condition))
    .map(([key, condition]) => {
      const column = table.columns[keys.indexOf(key)] as Column;
      return `${column.label} ${conditionText(column, condition, locale)}.`;
    });
  return [
    `Filtered: ${table.rowCount.toLocaleString('en')} of ${counted(wholeCount, 'row')}.`,
    ...(q?.trim() ? [`The search is "${q.trim()}".`] : []),
    ...conditions,
  ];
}
