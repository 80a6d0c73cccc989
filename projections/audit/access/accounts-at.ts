import type { AuditUser } from '../../../contracts/audit.ts';
import type { Role } from '../../../contracts/users.ts';
import type { Account } from '../../../domain/accounts.ts';
import { wordsOf } from '../../engine/projection.ts';
import { textOf } from './filter.ts';
import { type Listing, listingOf } from './listing.ts';
import type { World } from './world.ts';

export interface AccountFilter extends Partial<Pick<AuditUser, 'isActive' | 'isAuditor'>> {
  id?: string[];
  groupId?: string[];
  role?: Role;
  q?: string;
}

/** The accounts that existed, as they then were, oldest first. */
export function accountsAt(world: World, filter: AccountFilter): Listing<Account> {
  const { id, groupId, q, ...fields } = filter;
  const wanted = Object.entries(fields);
  const words = wordsOf(q);
  const matches = (account: Account): boolean =>
    wanted.every(([field, value]) => account[field as keyof Account] === value) &&
    (!groupId || world.groupsOf(account.id).some((each) => groupId.includes(each))) &&
    words.every((word) => textOf(account).includes(word));

  const accounts: Account[] = [];
  for (const userId of id ? new Set(id) : world.past.accounts.keys()) {
    const account = world.account(userId);
    if (account && matches(account)) accounts.push(account);
  }
  return listingOf(accounts);
}
