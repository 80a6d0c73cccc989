import { useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import type { PublicConfig } from '../../contracts/auth.ts';
import type { ApiError } from './api-error.ts';
import { useActions } from './data-provider.ts';

/** How often screens that are marked Live reload. */
export const LIVE_REFRESH_MS = 30_000;

type Options<T> = Omit<UseQueryOptions<T, ApiError>, 'queryKey' | 'queryFn'>;

/** Loads a GET route that is no record and no list. `path` is below /api. */
export function useApi<T>(path: string, options: Options<T> = {}): UseQueryResult<T, ApiError> {
  const { read } = useActions();
  return useQuery<T, ApiError>({
    queryKey: ['api', path],
    queryFn: () => read<T>(path),
    ...options,
  });
}

export function useConfig(): PublicConfig | undefined {
  return useApi<PublicConfig>('/config', { staleTime: Infinity }).data;
}
