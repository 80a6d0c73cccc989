import { useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react';
import { useResetStore } from 'react-admin';
import { Navigate, useLocation } from 'react-router';
import type { User } from '../../contracts/users.ts';
import { reachable } from '../api/connection.ts';
import { LIVE_REFRESH_MS } from '../api/hooks.ts';
import { useObserved } from '../api/observable.ts';
import { refreshAll } from '../api/query-client.ts';
import { hasEnded, session } from '../api/session.ts';
import { LoadingState } from '../components/States.tsx';
import { SESSION_QUERY, verifySession } from './auth-provider.ts';
import { SignInAgainDialog } from './SignIn.tsx';
import { SignedInUser } from './useCurrentUser.ts';

/** A page that was left alone for longer stops asking, so that its session can still time out. */
const IN_USE_MS = 5 * 60_000;
const SIGNS_OF_USE = ['pointermove', 'pointerdown', 'keydown'];

/**
 * Keeps checking the session with the server, so that a new name or role reaches an open page.
 * Gives whether the first check has ended.
 */
function useSessionCheck(user: User | undefined, enabled: boolean): boolean {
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

/** A session that the server rejects ends. If the server is unreachable, the stored user stands. */
export function RequireSignIn({ children }: { children: ReactNode }): ReactElement {
  const user = useObserved(session)?.user;
  const isEnded = useObserved(hasEnded);
  const isReachable = useObserved(reachable);
  const { pathname, search, hash } = useLocation();
  const isChecked = useSessionCheck(user, user !== undefined && !isEnded);

  // What the account may see and do can have changed with it.
  const known = useRef(user);
  useEffect(() => {
    if (known.current !== user) refreshAll();
    known.current = user;
  }, [user]);

  // One person's filters and selections must not show to the next, however the session ends.
  const resetStore = useResetStore();
  useEffect(() => resetStore, [resetStore, user?.id]);

  const [isShown, setShown] = useState(false);
  if (user && (isChecked || !isReachable) && !isShown) setShown(true);

  if (!user) {
    // A link to one record, as in a mail, is followed after the sign-in. Signing out forgets it.
    const isLinkToRecord = !isShown && /^\/[^/]+\/./.test(pathname);
    return (
      <Navigate to="/login" replace state={isLinkToRecord ? pathname + search + hash : null} />
    );
  }
  if (!isShown) return <LoadingState height="100dvh" />;
  return (
    <SignedInUser key={user.id} value={user}>
      {children}
      {isEnded && <SignInAgainDialog username={user.username} />}
    </SignedInUser>
  );
}
