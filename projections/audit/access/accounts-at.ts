import type { AuditUser } from '../../../contracts/audit.ts';
import type { Role } from '../../../contracts/users.ts';
import type { Account } from '../../../domain/accounts.ts';
import { wordsOf } from '../../../contracts/search.ts';
import { textOf } from './filter.ts';
import { type Listing, listingOf } from './listing.ts';
import { countWhile } from './timeline.ts';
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

  function* from(offset: number): Generator<Account> {
    let seen = 0;
    for (const userId of id ? new Set(id) : world.past.accounts.keys()) {
      const account = world.account(userId);
      if (account && matches(account) && seen++ >= offset) yield account;
    }
  }

  if (id || groupId || wanted.length > 0 || words.length > 0) return listingOf([...from(0)]);
  const { headcount } = world.past;
  return { total: headcount[countWhile(headcount, world.hasCome) - 1]?.value ?? 0, from };
}
