// A page near the start of who could do what, found by asking the rule until the page is full.
import { may } from '../../../contracts/access.ts';
import type { Found } from '../../engine/read-models.ts';
import { scopeOf, VIAS } from './access-at.ts';
import type { HoldingFilter } from './filter.ts';
import { type Holding, holdingOf } from './holding.ts';
import { countMailed } from './mailed.ts';
import { byAge } from './pairs.ts';
import { resourcesUnder, targetsFor } from './reach.ts';
import { type Background, type IdFilter, pairsIn } from './running-totals.ts';
import type { KeyedWorld, World } from './world.ts';

/** Beyond this many pairs, a survey finds the page sooner. */
const MOST_TRIED = 3000;

function isByIds(filter: HoldingFilter): boolean {
  const { userId: _users, resourceId: _resources, ...others } = filter;
  return Object.keys(others).length === 0;
}

/** In the order of `accessAt`. Each pair that was tried and is not a row gives `null`. */
function* tryPairs(world: World, filter: IdFilter): Generator<Holding | null> {
  const { accounts, resources } = world.past;
  const isOfAll = !filter.userId && !filter.resourceId;
  const people = isOfAll ? accounts : new Set(scopeOf(world, filter).userIds);
  for (const via of VIAS) {
    for (const userId of accounts.keys()) {
      const account = people.has(userId) && world.account(userId);
      if (!account || may(account, 'seeEverything') !== (via === 'admin')) continue;
      const ids = filter.resourceId ?? resourcesUnder(world.past, targetsFor(world, [userId]));
      for (const resourceId of byAge(ids, resources)) {
        const holding = holdingOf(world, userId, resourceId);
        yield holding?.via === via ? holding : null;
      }
    }
  }
}

/** The same page as `accessAt` gives, or `null` where that has to be asked. */
export function firstPageAt(
  world: KeyedWorld,
  filter: HoldingFilter,
  { offset, limit }: { offset: number; limit: number },
  tasks: Background,
): Found<Holding> | null {
  const pairs = isByIds(filter) ? pairsIn(world, filter, tasks) : null;
  const wanted = offset + limit;
  if (pairs === null || wanted > Math.min(pairs, MOST_TRIED)) return null;

  const rows: Holding[] = [];
  let tried = 0;
  for (const holding of tryPairs(world, filter)) {
    if (holding && rows.push(holding) === wanted)
      return { items: rows.slice(offset), total: pairs + countMailed(world, filter) };
    if (++tried > MOST_TRIED) break;
  }
  return null;
}
