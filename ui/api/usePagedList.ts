import { useState } from 'react';
import { type RaRecord, type SortPayload, useGetList } from 'react-admin';
import { SERVER_ORDER } from './data-provider.ts';

interface Options<T> {
  /** Empty values are left out. */
  filter?: Record<string, unknown>;
  sort?: SortPayload;
  perPage?: number;
  enabled?: boolean;
  /** Milliseconds, or a function of the rows on screen. */
  refetchInterval?: number | ((rows: T[]) => number | false);
}

export interface PagedList<T> {
  /** Undefined until the first page has come. */
  data: T[] | undefined;
  total: number;
  error: Error | null;
  isFetching: boolean;
  refetch: () => unknown;
  /** From 1. */
  page: number;
  perPage: number;
  setPage: (page: number) => void;
  sort: SortPayload;
  setSort: (sort: SortPayload) => void;
}

export function withoutBlanks(filter: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(filter).filter(([, value]) => (value ?? '') !== ''));
}

/** One page of a resource, which the server filters and sorts. */
export function usePagedList<T extends RaRecord>(
  resource: string,
  options: Options<T> = {},
): PagedList<T> {
  const { perPage = 25, enabled = true, refetchInterval } = options;
  const filter = withoutBlanks(options.filter ?? {});
  const [sort, setSort] = useState(options.sort ?? SERVER_ORDER);

  // A page number belongs to one filter and order. Any other starts at the first page.
  const view = JSON.stringify([resource, filter, sort]);
  const [position, setPosition] = useState({ view, page: 1 });
  const page = position.view === view ? position.page : 1;
  const setPage = (next: number): void => setPosition({ view, page: next });

  const {
    data,
    total = 0,
    error,
    isFetching,
    refetch,
  } = useGetList<T>(
    resource,
    { filter, sort, pagination: { page, perPage } },
    {
      enabled,
      placeholderData: (previous) => previous,
      refetchInterval:
        typeof refetchInterval === 'function'
          ? (query) => refetchInterval(query.state.data?.data ?? [])
          : refetchInterval,
    },
  );

  const lastPage = Math.max(1, Math.ceil(total / perPage));
  if (data && !isFetching && page > lastPage) setPage(lastPage);

  return { data, total, error, isFetching, refetch, page, perPage, setPage, sort, setSort };
}
