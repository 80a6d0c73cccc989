import type { UseQueryResult } from '@tanstack/react-query';
import type { Authoring } from '../../contracts/folders.ts';
import { LIVE_REFRESH_MS, useApi } from '../api/hooks.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';

/** An author's folders and data sources. It is not asked for admins, who may use them all. */
export function useAuthoring(): UseQueryResult<Authoring> {
  const enabled = !useCurrentUser().may('createReports');
  return useApi<Authoring>('/authoring', { enabled, staleTime: LIVE_REFRESH_MS });
}

/** True for admins at once, and for authors once the server has said so. */
export function useMayCreateReports(): boolean {
  const { may } = useCurrentUser();
  const { data } = useAuthoring();
  return may('createReports') || (data !== undefined && data.folderIds.length > 0);
}
