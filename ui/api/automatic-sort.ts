import type { GetListParams } from 'react-admin';

/**
 * A react-admin list always has a sort. This field stands for none chosen: the server then orders a
 * search and the recently run in its own way, and anything else goes by its date of creation.
 */
export const AUTOMATIC = 'auto';

export type AutomaticOrder = 'bestMatch' | 'lastRun' | 'created';

export function automaticOrderOf(filter: GetListParams['filter'] = {}): AutomaticOrder {
  if (String(filter.q ?? '').trim() !== '') return 'bestMatch';
  return filter.recentlyRun ? 'lastRun' : 'created';
}

/** The address of a list, with a sort that the server knows or with none. */
export function withAutomaticSort(url: string, { sort, filter }: GetListParams): string {
  if (sort?.field !== AUTOMATIC) return url;
  const { pathname, searchParams } = new URL(url, location.origin);
  if (automaticOrderOf(filter) !== 'created') searchParams.delete('sort');
  else searchParams.set('sort', JSON.stringify(['createdAt', sort.order]));
  return `${pathname}?${searchParams}`;
}
