import { useQuery } from '@tanstack/react-query';
import type { AccessRow, AuditUser } from '../../../contracts/audit.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import { request, withQuery } from '../../api/request.ts';
import { type AuditFilter, type AuditList, auditPath, useAuditList } from '../useAuditList.ts';

const USERS_PER_PAGE = 15;

export interface Grid {
  users: AuditUser[];
  access: AccessRow[];
}

interface GridQuery {
  data: Grid | undefined;
  error: Error | null;
  refetch: () => unknown;
  isOutdated: boolean;
  people: AuditList<AuditUser>;
}

async function loadAll(path: string): Promise<AccessRow[]> {
  const rows: AccessRow[] = [];
  for (;;) {
    const range = [rows.length, rows.length + MAX_PAGE_SIZE - 1];
    const { access } = await request<{ access: AccessRow[] }>('GET', withQuery(path, { range }));
    rows.push(...access);
    if (access.length < MAX_PAGE_SIZE) return rows;
  }
}

/** One page of accounts, and then all that those few could reach. Thousands cost no more. */
export function useAccessGrid(at: string | undefined, filter: AuditFilter): GridQuery {
  const { userId, ...ofAccess } = filter;
  const people = useAuditList<AuditUser>('users', {
    query: { at },
    filter: { id: userId && [userId] },
    perPage: USERS_PER_PAGE,
  });
  const users = people.data ?? [];
  const path = auditPath('access', {
    query: { at },
    filter: { ...ofAccess, userId: users.map(({ id }) => id) },
  });
  const { data, error, isPlaceholderData, refetch } = useQuery({
    queryKey: ['access-grid', path, users],
    queryFn: async (): Promise<Grid> => ({
      users,
      access: users.length > 0 ? await loadAll(path) : [],
    }),
    enabled: people.data !== undefined && !people.isOutdated,
    placeholderData: (previous) => previous,
  });
  return {
    data: people.error ? undefined : data,
    error: people.error ?? error,
    refetch: people.error ? people.refetch : refetch,
    isOutdated: !people.error && (people.isOutdated || isPlaceholderData),
    people,
  };
}
