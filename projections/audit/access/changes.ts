import { isDeepStrictEqual } from 'node:util';
import type { Position } from '../../../adapters/event-log/port.ts';
import type { AccessChange } from '../../../contracts/audit.ts';
import { census, NO_PART, type Pair } from './census.ts';
import { type HoldingFilter, isOfUser, marksOf, matcher } from './filter.ts';
import { type Holding, holdingOf, ownRowsOf, recipientsIn } from './holding.ts';
import { joined, type Listing, listingOf, mapped } from './listing.ts';
import type { Pace } from './pace.ts';
import type { Moment, Past } from './past.ts';
import { type Scope, scopeOf, subjectsOf } from './scope.ts';
import { type Sides, sidesOf } from './world.ts';

export interface ChangeFilter extends HoldingFilter {
  change?: AccessChange['change'][];
}

export interface HoldingChange {
  moment: Moment;
  change: AccessChange['change'];
  before: Holding | null;
  after: Holding | null;
  /** The one after, or the one that was lost. */
  holding: Holding;
}

const NONE = listingOf<HoldingChange>([]);

/** A further path to what someone could do already changes nothing. */
function isSame(before: Holding, after: Holding): boolean {
  return (
    before.level === after.level &&
    before.runOnly === after.runOnly &&
    before.via === after.via &&
    isDeepStrictEqual(ownRowsOf(before), ownRowsOf(after))
  );
}

function changeOf(
  moment: Moment,
  [before = null, after = null]: (Holding | null)[],
): HoldingChange | null {
  if (!after) return before && { moment, change: 'lost', before, after, holding: before };
  if (before && isSame(before, after)) return null;
  return { moment, change: before ? 'changed' : 'gained', before, after, holding: after };
}

function recipientChanges(moment: Moment, sides: Sides): (HoldingChange | null)[] {
  const { fact } = moment;
  if (fact.about !== 'resource') return [];
  const [before = [], after = []] = sides.map((world) => recipientsIn(world, fact.resourceId));
  const onlyIn = (these: Holding[], others: Holding[]): Holding[] => {
    const addresses = new Set(others.map(({ address }) => address?.toLowerCase()));
    return these.filter(({ address }) => !addresses.has(address?.toLowerCase()));
  };
  return [
    ...onlyIn(before, after).map((holding) => changeOf(moment, [holding, null])),
    ...onlyIn(after, before).map((holding) => changeOf(moment, [null, holding])),
  ];
}

/** Gives the changes that one moment made, as the log stood at `end`. */
export function changesOf(
  past: Past,
  end: Position,
  filter: ChangeFilter,
  pace: Pace,
): (moment: Moment) => Promise<Listing<HoldingChange>> {
  const matches = matcher(filter);
  const marks = marksOf(filter);
  const onlyUsers = filter.userId && new Set(filter.userId);
  const onlyResources = filter.resourceId && new Set(filter.resourceId);
  const isWanted = (found: HoldingChange | null): found is HoldingChange =>
    found !== null &&
    (filter.change?.includes(found.change) ?? true) &&
    matches(found.holding, found.before);

  async function pairChanges(
    moment: Moment,
    sides: Sides,
    scope: Scope,
  ): Promise<Listing<HoldingChange>> {
    const { userId, resourceId } = subjectsOf(past, moment);
    const changeFor = (pair: Pair): HoldingChange | null =>
      changeOf(
        moment,
        sides.map((world) => holdingOf(world, pair.userId, pair.resourceId)),
      );
    if (userId && resourceId)
      return listingOf([changeFor({ userId, resourceId })].filter(isWanted));

    const resourceIds = resourceId ? [resourceId] : [...(onlyResources ?? scope.resources())];
    if (resourceIds.length === 0) return NONE;
    const userIds = userId ? [userId] : [...(onlyUsers ?? scope.people())];
    const partOf = (holdings: (Holding | null)[]): number =>
      isWanted(changeOf(moment, holdings)) ? 0 : NO_PART;
    const question = { past, worlds: sides, userIds, resourceIds, marks, parts: 1, partOf };
    return mapped(await census(question, pace), (pair) => {
      const change = changeFor(pair);
      if (!change) throw new Error(`Nothing changed for ${pair.userId} on ${pair.resourceId}`);
      return change;
    });
  }

  return async (moment) => {
    const { userId, resourceId } = subjectsOf(past, moment);
    if (userId && onlyUsers?.has(userId) === false) return NONE;
    if (resourceId && onlyResources?.has(resourceId) === false) return NONE;
    const sides = sidesOf(past, moment, end);
    const scope = scopeOf(past, moment, sides);
    const mailed = recipientChanges(moment, sides)
      .filter(isWanted)
      .filter(({ holding }) => isOfUser(filter, holding));
    return joined([scope ? await pairChanges(moment, sides, scope) : NONE, listingOf(mailed)]);
  };
}
