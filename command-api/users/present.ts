import { type ManagedUser, type User, user } from '../../contracts/users.ts';
import { lockedUntil } from '../../core/auth/lockouts.ts';
import type { Account } from '../../domain/accounts.ts';
import { groupsOf, type Organisation } from '../../domain/organisation.ts';
import { users } from '../../projections/users.ts';
import type { Api } from '../api.ts';
import { exposed } from '../http/present.ts';
import type { Asking } from '../http/route.ts';

export function presentUser(account: Account, lastLogin: string | null): User {
  return exposed(user, { ...account, userId: account.id, lastLogin });
}

/** An account from the log, with its last sign-in, which only the read model knows. */
export async function presentAccount({ models }: Api, account: Account): Promise<User> {
  const [record] = (await models.built()) ? await models.get(users, [account.id]) : [];
  return presentUser(account, record?.lastLogin ?? null);
}

export function groupNamesOf(state: Organisation, userId: string): ManagedUser['groups'] {
  const groups = groupsOf(state, userId).map(({ id, name }) => ({ id, name }));
  return groups.sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

export async function presentManaged(
  { api, caller }: Pick<Asking, 'api' | 'caller'>,
  account: Account,
): Promise<ManagedUser> {
  return {
    ...(await presentAccount(api, account)),
    lockedUntil: await lockedUntil(api, account),
    groups: groupNamesOf(caller.access, account.id),
  };
}
