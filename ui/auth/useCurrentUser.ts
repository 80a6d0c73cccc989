import { createContext, useContext } from 'react';
import type { User } from '../../contracts/users.ts';

/** Who a screen or control is for. What a user may do with one record is in its `can`. */
export type Audience = 'everyone' | 'auditors' | 'admins';

export interface CurrentUser {
  user: User;
  isAdmin: boolean;
  canAccess: (audience: Audience) => boolean;
}

export const SignedInUser = createContext<User | null>(null);

/** Decides only what is shown. The server checks every request itself. */
export function useCurrentUser(): CurrentUser {
  const user = useContext(SignedInUser);
  if (!user) throw new Error('useCurrentUser is for screens behind the sign-in');
  const isAdmin = user.role === 'admin';
  const belongs = { everyone: true, auditors: isAdmin || user.isAuditor, admins: isAdmin };
  return { user, isAdmin, canAccess: (audience) => belongs[audience] };
}
