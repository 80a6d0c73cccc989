import { createContext, useContext } from 'react';
import { may, type Permission } from '../../contracts/access.ts';
import type { User } from '../../contracts/users.ts';

export interface CurrentUser {
  user: User;
  /** Asks the shared policy, for what is no plain action on a resource. */
  may: (permission: Permission) => boolean;
}

export const SignedInUser = createContext<User | null>(null);

/** Unlike `useGetIdentity`, this has its answer at the first render. */
export function useCurrentUser(): CurrentUser {
  const user = useContext(SignedInUser);
  if (!user) throw new Error('useCurrentUser is for screens behind the sign-in');
  return { user, may: (permission) => may(user, permission) };
}
