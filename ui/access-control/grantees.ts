import { fullName, type User } from '../../contracts/users.ts';

/** Only regular users get grants. */
export const GRANTEES = {
  resource: 'admin/users',
  filter: { role: 'user' },
  nameOf: (user: User): string => `${fullName(user)} (${user.email})`,
};
