// The `recipient` rows of an instant.
import { identityKey } from '../../../contracts/users.ts';
import { type HoldingFilter, isOfUser, matcher } from './filter.ts';
import type { Holding } from './holding.ts';
import { joined, type Listing } from './listing.ts';
import type { Pace } from './pace.ts';
import { mailedToGroups, recipientsIn } from './recipients.ts';
import type { IdFilter } from './running-totals.ts';
import type { World } from './world.ts';

function reportsFor(world: World, filter: HoldingFilter): Iterable<string> {
  const { past } = world;
  const { userId, groupId, resourceId } = filter;
  if (resourceId) return new Set(resourceId);
  if (groupId) return new Set(mailedToGroups(past, groupId));
  if (!userId) return past.mailReports;
  const addresses = userId.flatMap((id) => world.account(id)?.email ?? []);
  const listing = addresses.flatMap((each) => [...(past.mailings.get(identityKey(each)) ?? [])]);
  return new Set([...listing, ...mailedToGroups(past, userId.flatMap(world.groupsOf))]);
}

/** Each report's rows are made again when they are asked for, so that no answer keeps them. */
function* byReport(world: World, filter: HoldingFilter): Generator<Listing<Holding>> {
  const matches = matcher(filter);
  const recipients = recipientsIn(world, filter.userId);
  const takesAll = Object.keys(filter).every((name) => name === 'resourceId' || name === 'via');
  for (const id of reportsFor(world, filter)) {
    const rows = (): Holding[] =>
      recipients.all(id).filter((holding) => isOfUser(filter, holding) && matches(holding));
    const total = takesAll ? recipients.count(id) : rows().length;
    yield { total, from: (offset) => rows().slice(offset) };
  }
}

export async function listMailed(
  world: World,
  filter: HoldingFilter,
  pace: Pace,
): Promise<Listing<Holding>> {
  if (filter.via?.includes('recipient') === false) return joined([]);
  const listings: Listing<Holding>[] = [];
  for (const listing of byReport(world, filter)) {
    if (listing.total > 0) listings.push(listing);
    if (pace.isDue()) await pace.pause();
  }
  return joined(listings);
}

export function countMailed(world: World, filter: IdFilter): number {
  let count = 0;
  if (filter.userId) {
    for (const { total } of byReport(world, filter)) count += total;
  } else {
    const recipients = recipientsIn(world);
    for (const id of reportsFor(world, filter)) count += recipients.count(id);
  }
  return count;
}
