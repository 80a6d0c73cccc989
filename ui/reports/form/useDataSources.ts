import { useGetList } from 'react-admin';
import type { DataSource } from '../../../contracts/data-sources.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';

const ALL = {
  sort: { field: 'name', order: 'ASC' },
  pagination: { page: 1, perPage: MAX_PAGE_SIZE },
} as const;

/** Empty for anyone who may not list them. */
export function useDataSources(): DataSource[] {
  const enabled = useCurrentUser().may('manageDataSources');
  return useGetList<DataSource>('data-sources', ALL, { enabled }).data ?? [];
}
