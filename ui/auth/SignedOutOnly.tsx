import { type ReactNode, useSyncExternalStore } from 'react';
import { Navigate, useLocation } from 'react-router';
import { session } from '../api/session.ts';

/** Sends whoever is signed in to the dashboard, or to the link that led them to the sign-in. */
export function SignedOutOnly({ children }: { children: ReactNode }): ReactNode {
  const current = useSyncExternalStore(session.subscribe, session.get);
  const link: unknown = useLocation().state;
  return current ? (
    <Navigate to={typeof link === 'string' ? link : '/dashboard'} replace />
  ) : (
    children
  );
}
