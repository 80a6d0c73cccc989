// A grant to a group of everyone reaches thousands, and a page of them should not cost a pass over all.
import type { Query } from '../adapters/read-store/port.ts';
import type { AccessState, HeldGrant } from '../domain/access.ts';
import type { Account } from '../domain/accounts.ts';
import { NOT_DELETED, type Page } from './engine/conditions.ts';
import type { Found, ReadModels } from './engine/read-models.ts';
import { users } from './users.ts';

/**
 * A page of those whom these grants reach, by name, if they are most of the company. The user list is
 * then read in order until the page is full. Otherwise `null`: sorting the few is quicker.
 */
export async function pageOfMostPeople(
  models: ReadModels,
  state: AccessState,
  grants: HeldGrant[],
  { offset, limit }: Pick<Page, 'offset' | 'limit'>,
): Promise<Found<Account> | null> {
  const groups = grants.flatMap(({ holderId }) => state.groups.get(holderId) ?? []);
  const [largest, ...smaller] = [...new Set(groups)].sort(
    (a, b) => b.members.size - a.members.size,
  );
  if (!largest || largest.members.size < state.accounts.size / 2) return null;

  const further = new Set(
    [
      ...grants.map(({ holderId }) => holderId),
      ...smaller.flatMap(({ members }) => [...members.keys()]),
    ].filter((id) => state.accounts.has(id) && !largest.members.has(id)),
  );
  const holds = (id: string): boolean => largest.members.has(id) || further.has(id);
  const total = largest.members.size + further.size - state.beyondGrants.count(holds);

  const found: Account[] = [];
  const wanted = Math.min(offset + limit, total);
  const where = [NOT_DELETED];
  const query: Query = { where, sort: { field: 'nameKey', direction: 'asc' }, limit: 2 * wanted };
  for (let start = 0; found.length < wanted; start += 2 * wanted) {
    const batch = await models.find(users, { ...query, offset: start });
    for (const { id } of batch) {
      const account = holds(id) && !state.beyondGrants.has(id) && state.accounts.get(id);
      if (account) found.push(account);
    }
    if (batch.length === 0) break;
  }
  return { items: found.slice(offset, wanted), total };
}
