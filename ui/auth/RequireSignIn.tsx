import {
  type ReactElement,
  type ReactNode,
  useEffect,
  useRef,
  useState,
  useSyncExternalStore,
} from 'react';
import { useResetStore } from 'react-admin';
import { Navigate, useLocation } from 'react-router';
import { reachable } from '../api/connection.ts';
import { refreshAll } from '../api/query-client.ts';
import { hasEnded, session } from '../api/session.ts';
import { LoadingState } from '../components/States.tsx';
import { SignInAgainDialog } from './SignIn.tsx';
import { SignedInUser } from './useCurrentUser.ts';
import { useSessionCheck } from './useSessionCheck.ts';

/** A session that the server rejects ends. If the server is unreachable, the stored user stands. */
export function RequireSignIn({ children }: { children: ReactNode }): ReactElement {
  const user = useSyncExternalStore(session.subscribe, session.get)?.user;
  const isEnded = useSyncExternalStore(hasEnded.subscribe, hasEnded.get);
  const isReachable = useSyncExternalStore(reachable.subscribe, reachable.get);
  const { pathname, search } = useLocation();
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
    return <Navigate to="/login" replace state={isLinkToRecord ? pathname + search : null} />;
  }
  if (!isShown) return <LoadingState height="100dvh" />;
  return (
    <SignedInUser key={user.id} value={user}>
      {children}
      {isEnded && <SignInAgainDialog username={user.username} />}
    </SignedInUser>
  );
}
