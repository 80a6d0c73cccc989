// A sort or a filter may name a column that this run lacks, such as another period's month in a pivot.
import type { GridQuery } from '../../../contracts/grid.ts';
import type { TableView } from '../../../contracts/views.ts';
import { conditionsOf } from './conditions.ts';

export interface Missing {
  sortKey: string | undefined;
  filterKeys: string[];
}

/** Without a table the keys are not known here, and the server judges them. */
export function missingFrom(table: TableView | null, { sort, filter }: GridQuery): Missing {
  const isMissing = (key: string): boolean =>
    table !== null && !table.columns.some((column) => column.key === key);
  return {
    sortKey: sort && isMissing(sort[0]) ? sort[0] : undefined,
    filterKeys: conditionsOf(filter)
      .map(([key]) => key)
      .filter(isMissing),
  };
}

/** `amount:Aug 2026` was headed "Aug 2026". */
export function headingOf(key: string): string {
  return key.slice(key.indexOf(':') + 1).replace(/#\d+$/, '');
}
