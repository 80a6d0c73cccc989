import { useState } from 'react';
import type { GridQuery } from '../../../contracts/grid.ts';
import type { SectionView } from '../../../contracts/views.ts';
import { withCondition } from './conditions.ts';
import { headingOf, missingFrom } from './missing-columns.ts';
import { addressOf, useFirstPage } from './pages.ts';
import type { GridAddress } from './useGridQuery.ts';

/** The statuses which say that the query itself is wrong or too large. */
const QUERY_REFUSALS = [400, 413, 414, 422, 431];

export interface GridProblem {
  message: string;
  remedy: string;
  onRemedy: () => unknown;
}

export interface GridView {
  /** The address's, without a sort by a column that this run lacks. */
  query: GridQuery;
  /** Says so if the sort was dropped. */
  note: string | null;
  /** The section as the address sorts and filters it. Null while it is on its way, or cannot be had. */
  current: SectionView | null;
  /** The last one that was shown, and its query. */
  last: { view: SectionView; query: GridQuery };
  problem: GridProblem | null;
}

/** `whole` is the section with no sort and no filter. */
export function useGridView(path: string, whole: SectionView, address: GridAddress): GridView {
  const { damaged, setQuery } = address;
  const { sortKey, filterKeys } = missingFrom(whole.table, address.query);
  const query = sortKey === undefined ? address.query : { filter: address.query.filter };
  const note =
    sortKey === undefined
      ? null
      : `The sort by "${headingOf(sortKey)}" was dropped, because this result has no such column.`;
  const isReadable = damaged.length === 0;
  const isUsable = isReadable && filterKeys.length === 0;
  const { data, error, refetch } = useFirstPage({ path, query }, isUsable);
  const current = (isUsable && data) || null;
  const [last, setLast] = useState({ view: whole, query: {} as GridQuery });
  const isNew =
    current !== last.view || addressOf({ path, query }) !== addressOf({ path, query: last.query });
  if (current && isNew) setLast({ view: current, query });

  function problemOf(): GridProblem | null {
    if (!isReadable) {
      return {
        message: `The ${damaged.join(' and the ')} in this link cannot be read. It may have been cut off when it was copied.`,
        remedy: damaged.length > 1 ? 'Remove Them' : 'Remove It',
        onRemedy: () => setQuery(query),
      };
    }
    const [lost] = filterKeys;
    if (lost !== undefined) {
      return {
        message: `No rows are shown, because the filter is on "${headingOf(lost)}", and this result has no such column.`,
        remedy: 'Remove That Filter',
        onRemedy: () => setQuery({ ...query, filter: withCondition(query.filter, lost) }),
      };
    }
    if (!error || current) return null;
    if (!QUERY_REFUSALS.includes(error.status))
      return { message: error.message, remedy: 'Retry', onRemedy: refetch };
    return {
      message: `The rows cannot be sorted or filtered like this. ${error.message}`,
      remedy: last.query.sort || last.query.filter ? 'Undo' : 'Show All Rows',
      onRemedy: () => setQuery(last.query),
    };
  }
  return { query, note, current, last, problem: problemOf() };
}
