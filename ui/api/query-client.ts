import { QueryClient } from '@tanstack/react-query';

/** Nothing retries by itself: the connection banner refetches everything when the server is back. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

/** Reloads whatever is on screen. */
export function refreshAll(): void {
  void queryClient.invalidateQueries();
}
