import { useQuery } from '@tanstack/react-query';
import {
  type DataProvider,
  type ListControllerResult,
  removeEmpty,
  useDataProvider,
} from 'react-admin';
import type { AccessRow, AuditUser } from '../../../contracts/audit.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import { type Question, useAuditList } from '../AuditPanel.tsx';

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
  people: ListControllerResult<AuditUser>;
}

async function loadAll(dataProvider: DataProvider, question: Question): Promise<AccessRow[]> {
  const { resource, filter = {}, query, sort } = question;
  const rows: AccessRow[] = [];
  for (let page = 1; ; page++) {
    const { data } = await dataProvider.getList<AccessRow>(resource, {
      filter: removeEmpty(filter),
      sort,
      pagination: { page, perPage: MAX_PAGE_SIZE },
      meta: query,
    });
    rows.push(...data);
    if (data.length < MAX_PAGE_SIZE) return rows;
  }
}

/** Loads one page of accounts, and then the access of those few, however many accounts there are. */
export function useAccessGrid(question: Question): GridQuery {
  const dataProvider = useDataProvider();
  const people = useAuditList<AuditUser>({
    resource: 'audit/users',
    query: question.query,
    filter: { id: question.filter?.userId },
    sort: { field: 'id', order: 'ASC' },
    perPage: USERS_PER_PAGE,
    isSecond: true,
  });
  const users = people.data ?? [];
  const filter = { ...question.filter, userId: users.map(({ id }) => id) };
  const { data, error, isPlaceholderData, refetch } = useQuery({
    queryKey: ['access-grid', question, users],
    queryFn: async (): Promise<Grid> => ({
      users,
      access: users.length > 0 ? await loadAll(dataProvider, { ...question, filter }) : [],
    }),
    enabled: people.data !== undefined && !people.isPlaceholderData,
    placeholderData: (previous) => previous,
  });
  return {
    data: people.error ? undefined : data,
    error: people.error ?? error,
    refetch: people.error ? people.refetch : refetch,
    isOutdated: !people.error && (people.isPlaceholderData || isPlaceholderData),
    people,
  };
}
