import { isDeepStrictEqual } from 'node:util';
import type { AccessChange } from '../../../contracts/audit.ts';
import { type HoldingFilter, isOfUser, marksOf, matcher } from './filter.ts';
import { type Holding, holdingOf, ownRowsOf } from './holding.ts';
import { joined, type Listing, listingOf, mapped } from './listing.ts';
import type { Pace } from './pace.ts';
import { countPairs, eachAlone, listPairs, type Pair } from './pairs.ts';
import type { Moment, Past } from './past.ts';
import { peopleIn, resourcesUnder } from './reach.ts';
import { recipientTurns } from './recipient-changes.ts';
import { type Scope, scopeOf, subjectsOf } from './scope.ts';
import { newSamples } from './samples.ts';
import { NO_PART, type Question } from './survey.ts';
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

/** The changes that one moment made. Counting them is much less work than listing them. */
export interface Changes {
  count(moment: Moment): Promise<number>;
  /** How many more pairs have access after it than before. Recipients are not among them. */
  net(moment: Moment): Promise<number>;
  list(moment: Moment): Promise<Listing<HoldingChange>>;
}

/** A moment with the changes that were plain to see, and the scope in which others must be sought. */
interface Found {
  sides: Sides;
  changes: HoldingChange[];
  scope: Scope | null;
  userId?: string;
  resourceId?: string;
}

function changeFor(moment: Moment, sides: Sides, pair: Pair): HoldingChange | null {
  const holdings = sides.map((world) => holdingOf(world, pair.userId, pair.resourceId));
  return changeOf(moment, holdings);
}

/** As the log stands now. Facts that arrive later make no difference. */
export function changesOf(past: Past, filter: ChangeFilter, pace: Pace): Changes {
  const { end } = past;
  const matches = matcher(filter);
  const marks = marksOf(filter);
  const samples = newSamples(past, end, marks);
  const isWanted = (found: HoldingChange | null): found is HoldingChange =>
    found !== null &&
    (filter.change?.includes(found.change) ?? true) &&
    matches(found.holding, found.before);

  function examine(moment: Moment): Found | null {
    const { userId, resourceId } = subjectsOf(past, moment);
    if (userId && filter.userId?.includes(userId) === false) return null;
    if (resourceId && filter.resourceId?.includes(resourceId) === false) return null;
    const sides = sidesOf(past, moment, end);
    if (userId && resourceId) {
      const changes = [changeFor(moment, sides, { userId, resourceId })].filter(isWanted);
      return { sides, changes, scope: null };
    }
    return { sides, changes: [], scope: scopeOf(past, moment, sides), userId, resourceId };
  }

  function ofRecipients(moment: Moment, { sides }: Found): HoldingChange[] {
    if (filter.via?.includes('recipient') === false) return [];
    return recipientTurns(moment, sides, filter)
      .map((turn) => changeOf(moment, turn))
      .filter(isWanted)
      .filter(({ holding }) => isOfUser(filter, holding));
  }

  function questionOf(moment: Moment, sides: Sides): Question {
    const partOf: Question['partOf'] = (holdings) =>
      isWanted(changeOf(moment, holdings)) ? 0 : NO_PART;
    return { past, worlds: sides, marks, parts: 1, partOf };
  }

  function peopleOf({ userId }: Found, scope: Scope): string[] {
    return userId ? [userId] : (filter.userId ?? peopleIn(past, scope.holderIds()));
  }

  function resourcesOf({ resourceId }: Found, scope: Scope): string[] {
    return resourceId
      ? [resourceId]
      : (filter.resourceId ?? resourcesUnder(past, scope.targetIds()));
  }

  /** The changes that had to be sought, in the parts that `question` sorts them into. */
  async function countSought(found: Found, question: Question): Promise<number[]> {
    const { sides, scope, userId, resourceId } = found;
    if (!scope) return [];
    const people =
      resourceId && !filter.userId
        ? samples.people(sides, resourceId, scope.holderIds())
        : eachAlone(peopleOf(found, scope));
    const resources =
      userId && !filter.resourceId
        ? samples.resources(sides, userId, scope.targetIds())
        : eachAlone(resourcesOf(found, scope));
    return resources.size === 0 ? [] : countPairs(question, people, resources, pace);
  }

  async function count(moment: Moment): Promise<number> {
    const found = examine(moment);
    if (!found) return 0;
    const [sought = 0] = await countSought(found, questionOf(moment, found.sides));
    return found.changes.length + sought + ofRecipients(moment, found).length;
  }

  async function net(moment: Moment): Promise<number> {
    const found = examine(moment);
    if (!found) return 0;
    const partOf: Question['partOf'] = ([before, after]) =>
      !before === !after ? NO_PART : Number(!after);
    const question = { ...questionOf(moment, found.sides), parts: 2, partOf };
    const [gained = 0, lost = 0] = await countSought(found, question);
    return found.changes.reduce(
      (sum, { before, after }) => sum + Number(!before) - Number(!after),
      gained - lost,
    );
  }

  async function list(moment: Moment): Promise<Listing<HoldingChange>> {
    const found = examine(moment);
    if (!found) return listingOf([]);
    const { sides, scope } = found;
    const changes = [...found.changes, ...ofRecipients(moment, found)];
    if (!scope) return listingOf(changes);
    const ids = { userIds: peopleOf(found, scope), resourceIds: resourcesOf(found, scope) };
    const pairs = mapped(await listPairs(questionOf(moment, sides), ids, pace), (pair) => {
      const change = changeFor(moment, sides, pair);
      if (!change) throw new Error(`Nothing changed for ${pair.userId} on ${pair.resourceId}`);
      return change;
    });
    return joined([pairs, listingOf(changes)]);
  }

  return { count, net, list };
}
