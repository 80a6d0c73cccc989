import { useState } from 'react';
import { SERVER_ORDER } from '../api/data-provider.ts';
import { withQuery } from '../api/request.ts';
import { useApi } from '../api/useApi.ts';
import { type PagedList, withoutBlanks } from '../api/usePagedList.ts';

export type AuditFilter = Record<string, unknown>;

interface Options {
  filter?: AuditFilter;
  /** The parameters that stand beside the filter, such as `at`. */
  query?: Record<string, string | undefined>;
  perPage?: number;
  enabled?: boolean;
}

export interface AuditList<T> extends PagedList<T> {
  /** The rows on screen still answer the previous question. */
  isOutdated: boolean;
  /** The whole view, without a page. */
  path: string;
}

export function auditPath(view: string, { filter = {}, query }: Options): string {
  return withQuery(`/audit/${view}`, { ...query, filter: withoutBlanks(filter) });
}

/** One page of an audit view. The data provider cannot send a view's `at`, `from` and `to`. */
export function useAuditList<T>(view: string, options: Options = {}): AuditList<T> {
  const { perPage = 25, enabled = true } = options;
  const [sort, setSort] = useState(SERVER_ORDER);
  const path = withQuery(auditPath(view, options), {
    sort: sort.field && [sort.field, sort.order],
  });
  const [position, setPosition] = useState({ path, page: 1 });
  const page = position.path === path ? position.page : 1;

  const range = [(page - 1) * perPage, page * perPage - 1];
  const { data, error, isFetching, isPlaceholderData, refetch } = useApi<{ total: number }>(
    withQuery(path, { range }),
    { enabled, placeholderData: (previous) => previous },
  );
  return {
    data: data && (Object.values<unknown>(data).find(Array.isArray) as T[]),
    total: data?.total ?? 0,
    isOutdated: isPlaceholderData,
    setPage: (next) => setPosition({ path, page: next }),
    ...{ error, isFetching, refetch, page, perPage, sort, setSort, path },
  };
}
