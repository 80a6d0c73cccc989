import type { Condition } from '../adapters/read-store/port.ts';
import { fullName, userEvents } from '../contracts/users.ts';
import { type Account, evolveAccount } from '../domain/accounts.ts';
import { matching } from './engine/conditions.ts';
import { isOneOf, type Projection } from './engine/projection.ts';
import { folded } from '../contracts/search.ts';

export interface UserRecord extends Account {
  lastLogin: string | null;
  deleted: boolean;
  /** Sorts `USR10000` after `USR9999`. */
  number: number;
  nameKey: string;
  usernameKey: string;
  emailKey: string;
  search: string;
}

function recordOf(account: Account, lastLogin: string | null): UserRecord {
  const { id, username, email } = account;
  return {
    ...account,
    lastLogin,
    deleted: false,
    number: Number(id.replace(/\D/g, '')),
    nameKey: folded(fullName(account)),
    usernameKey: folded(username),
    emailKey: folded(email),
    search: folded(fullName(account), username, email, id),
  };
}

export const users: Projection<UserRecord> = {
  name: 'users',
  version: 2,
  indexes: [
    ['deleted', 'number'],
    ['deleted', 'nameKey'],
    ['deleted', 'usernameKey'],
    ['deleted', 'role', 'isActive'],
    ['deleted', 'createdAt'],
  ],
  changes(event) {
    if (event.type === 'UserSignedIn') {
      return [{ id: event.data.userId, apply: (user) => user && { ...user, lastLogin: event.at } }];
    }
    if (!isOneOf(userEvents, event)) return [];
    const apply = (user: UserRecord | undefined): UserRecord | undefined => {
      const account = evolveAccount(user ?? null, event);
      return account
        ? recordOf(account, user?.lastLogin ?? null)
        : user && { ...user, deleted: true };
    };
    return [{ id: event.data.userId, apply }];
  },
};

/** The users whose username or address is one of these, in any letter case. */
export function namedAnyOf(names: string[]): Condition {
  const keys = names.map((name) => folded(name.trim()));
  return { op: 'any', of: matching({ usernameKey: keys, emailKey: keys }) };
}
