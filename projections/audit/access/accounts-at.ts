import type { AuditUser } from '../../../contracts/audit.ts';
import type { Role } from '../../../contracts/users.ts';
import type { Account } from '../../../domain/accounts.ts';
import { wordsOf } from '../../engine/projection.ts';
import type { AccessHistory } from './history.ts';
import { textOf } from './holding.ts';
import { type Listing, listingIn, selectionOf } from './spans.ts';

export interface AccountFilter extends Partial<Pick<AuditUser, 'isActive' | 'isAuditor'>> {
  id?: string[];
  role?: Role;
  q?: string;
}

/** The accounts that existed at an instant, as they then were, oldest first. */
export function accountsAt(
  { intervals }: AccessHistory,
  at: string,
  filter: AccountFilter,
): Listing<Account> {
  const { id, q, ...fields } = filter;
  const time = Date.parse(at);
  const words = wordsOf(q);
  const matches = (account: Account): boolean =>
    Object.entries(fields).every(([field, value]) => account[field as keyof Account] === value) &&
    words.every((word) => textOf(account).includes(word));

  const all = intervals.accounts.at(time);
  if (!id && words.length === 0) return listingIn(all, matches);
  const candidates = id ? intervals.accounts.ownedAt(id, time) : [...all.values()];
  return listingIn(
    selectionOf(candidates.filter(matches), () => ''),
    () => true,
  );
}
