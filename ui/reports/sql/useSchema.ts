import type { DatabaseSchema } from '../../../contracts/data-sources.ts';
import { apiPath } from '../../api/resources.ts';
import { useApi } from '../../api/useApi.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';

/** Lets the editor work while the tables are loading, or the database is down. */
const NO_TABLES: DatabaseSchema = { dialect: 'postgres', tables: [] };

/** Admins can look at any data source. Others see only the one of the report that they edit. */
export function useSchema(
  dataSourceId: string,
  reportPath: string,
): { schema: DatabaseSchema; error: Error | null } {
  const { may } = useCurrentUser();
  const owner = may('manageDataSources') ? apiPath('data-sources', dataSourceId) : reportPath;
  const { data, error } = useApi<DatabaseSchema>(`${owner}/schema`, {
    refetchOnWindowFocus: false,
  });
  return { schema: data ?? NO_TABLES, error };
}
