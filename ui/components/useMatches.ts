import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type GetListParams, type RaRecord, useDataProvider } from 'react-admin';
import { useSettled } from '../reports/sql/useSettled.ts';

const TYPING_PAUSE_MS = 200;

export interface Matches<T> {
  /** The first matches. Those of an earlier text stay until the new ones have come. */
  records: T[];
  total: number;
  /** Whether they are the matches of the text as it is now. */
  isCurrent: boolean;
  error: Error | null;
  refetch: () => unknown;
}

/** Has the server search a list as someone types, so the list can be of any length. */
export function useMatches<T extends RaRecord>(
  resource: string,
  text: string,
  params: GetListParams = {},
): Matches<T> {
  const dataProvider = useDataProvider();
  const q = useSettled(text.trim(), TYPING_PAUSE_MS);
  const { data, isPlaceholderData, error, refetch } = useQuery({
    queryKey: ['matches', resource, q, params],
    queryFn: () =>
      dataProvider.getList<T>(resource, {
        sort: { field: 'name', order: 'ASC' },
        pagination: { page: 1, perPage: 50 },
        ...params,
        filter: { ...params.filter, q },
      }),
    placeholderData: keepPreviousData,
  });
  return {
    records: data?.data ?? [],
    total: data?.total ?? 0,
    isCurrent: data !== undefined && !isPlaceholderData && q === text.trim(),
    error,
    refetch,
  };
}

/** What a picker says in place of its options. */
export function noMatchesText(...searches: Matches<unknown>[]): string {
  const failure = searches.find(({ error }) => error)?.error;
  if (failure) return failure.message;
  return searches.every(({ isCurrent }) => isCurrent) ? 'No matches' : 'Searching…';
}
