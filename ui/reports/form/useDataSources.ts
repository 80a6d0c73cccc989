import type { DataSource } from '../../../contracts/data-sources.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import { usePagedList } from '../../api/usePagedList.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';

/** Empty for anyone but an admin. */
export function useDataSources(): DataSource[] {
  const { isAdmin } = useCurrentUser();
  const options = { perPage: MAX_PAGE_SIZE, enabled: isAdmin };
  return usePagedList<DataSource>('admin/data-sources', options).data ?? [];
}
