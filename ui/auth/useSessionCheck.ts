import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { User } from '../../contracts/users.ts';
import { LIVE_REFRESH_MS } from '../api/useApi.ts';
import { SESSION_QUERY, verifySession } from './auth-provider.ts';

/** A page that was left alone for longer stops asking, so that its session can still time out. */
const IN_USE_MS = 5 * 60_000;
const SIGNS_OF_USE = ['pointermove', 'pointerdown', 'keydown'];

/**
 * Keeps checking the session with the server, so that a new name or role reaches an open page.
 * Gives whether the first check has ended.
 */
export function useSessionCheck(user: User | undefined, enabled: boolean): boolean {
  const { isFetched, refetch } = useQuery({
    queryKey: [...SESSION_QUERY, user?.id],
    queryFn: verifySession,
    enabled,
  });

  useEffect(() => {
    if (!enabled) return;
    let usedAt = Date.now();
    const listening = new AbortController();
    for (const type of SIGNS_OF_USE) {
      addEventListener(type, () => (usedAt = Date.now()), { signal: listening.signal });
    }
    const timer = setInterval(() => {
      if (Date.now() - usedAt < IN_USE_MS) void refetch({ cancelRefetch: false });
    }, LIVE_REFRESH_MS);
    return () => {
      listening.abort();
      clearInterval(timer);
    };
  }, [enabled, refetch]);

  return isFetched;
}
