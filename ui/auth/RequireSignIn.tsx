import { useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState, useSyncExternalStore } from 'react';
import { Navigate, useLocation } from 'react-router';
import { session } from '../api/session.ts';
import { LoadingState } from '../components/States.tsx';
import { verifySession } from './sign-in.ts';
import { SignedInUser } from './useCurrentUser.ts';

/** A session that the server rejects is cleared. If the server is unreachable, it stands. */
export function RequireSignIn({ children }: { children: ReactNode }): ReactElement {
  const current = useSyncExternalStore(session.subscribe, session.get);
  const { pathname, search } = useLocation();
  const { isFetched } = useQuery({
    queryKey: ['session', current?.user.id],
    queryFn: verifySession,
    enabled: current !== null,
  });

  // A link to one record, as in a mail, is followed after the sign-in. Signing out forgets it.
  const [wasSignedIn, setWasSignedIn] = useState(false);
  if (current && isFetched && !wasSignedIn) setWasSignedIn(true);
  const isLinkToRecord = !wasSignedIn && /^\/[^/]+\/./.test(pathname);

  if (!current) {
    return <Navigate to="/login" replace state={isLinkToRecord ? pathname + search : null} />;
  }
  if (!isFetched) return <LoadingState height="100dvh" />;
  return <SignedInUser value={current.user}>{children}</SignedInUser>;
}
