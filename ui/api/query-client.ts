import { QueryClient } from '@tanstack/react-query';

/** A failure shows at once. The whole screen reloads when the server is back. */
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

const CATCH_UP_MS = 4000;
let pending: ReturnType<typeof setTimeout> | undefined;

/** Reloads once, after the server has had a moment to catch up, however often it is asked. */
export function refreshSoon(): void {
  pending ??= setTimeout(() => {
    pending = undefined;
    refreshAll();
  }, CATCH_UP_MS);
}
