// Counts pairs of a person and a resource without visiting them. One group of everyone with a grant
// on one folder makes millions. So the rule is asked about one resource of each lot, and about a
// person's groups one more at a time, the largest first. All who share those groups share the answer.
import { type Lookups, mayQuery } from '../../../contracts/access-rule.ts';
import type { PastGrant } from './facts.ts';
import type { Marks } from './filter.ts';
import { accountKind, type Holding, holdingOf, valuesOf } from './holding.ts';
import { joined, type Listing } from './listing.ts';
import { lotsOf } from './lots.ts';
import type { Pace } from './pace.ts';
import type { Past } from './past.ts';
import { targetsOf } from './reach.ts';
import { entryIn, type Timeline } from './timeline.ts';
import type { World } from './world.ts';

export interface Question {
  past: Past;
  /** One for an instant, and two for a change. */
  worlds: World[];
  userIds: string[];
  resourceIds: string[];
  marks: Marks;
  /** The answer has this many parts, one after another. */
  parts: number;
  /** The part that a pair belongs in, by its holding in each world, or `NO_PART`. */
  partOf(holdings: (Holding | null)[]): number;
}

export const NO_PART = -1;

export interface Pair {
  userId: string;
  resourceId: string;
}

/** The number of resources in each part. */
type Tally = number[];

/** What is known of all the people of one kind who share some groups. */
interface Cohort {
  tally: Tally;
  /** By a further group. */
  narrower: Map<string, Cohort>;
}

/** As if only these holders' grants counted, and of the person's own only those on folders. */
function limitedTo(world: World, userId: string, holderIds: string[]): Lookups<PastGrant> {
  return {
    groupsOf: world.groupsOf,
    folderOf: world.folderOf,
    grantOf(holderId, type, id) {
      const isOwnItem = holderId === userId && type !== 'folder';
      const counts = type === 'data_source' || (!isOwnItem && holderIds.includes(holderId));
      return counts ? world.grantOf(holderId, type, id) : undefined;
    },
  };
}

/** The oldest first, so that every server pages alike at any later time. */
function byAge(ids: string[], timelines: Map<string, Timeline<unknown>>): string[] {
  const born = [...new Set(ids)].map((id) => ({
    id,
    position: timelines.get(id)?.[0]?.position ?? '',
  }));
  return born.sort((a, b) => (a.position < b.position ? -1 : 1)).map(({ id }) => id);
}

function shift(tally: Tally, from: number, to: number, count: number): void {
  if (from !== NO_PART) tally[from] = (tally[from] ?? 0) - count;
  if (to !== NO_PART) tally[to] = (tally[to] ?? 0) + count;
}

/** The pairs of each part in turn, person by person. */
export async function census(question: Question, pace: Pace): Promise<Listing<Pair>> {
  const { past, worlds, marks, parts, partOf } = question;
  const lots = lotsOf(worlds, byAge(question.resourceIds, past.resources), marks);
  if (lots.all.length === 0) return joined([]);
  const samples = lots.all.flatMap(({ sample }) =>
    worlds.flatMap((each) => each.resource(sample) ?? []),
  );
  const sourceIds = [...past.sources].filter((id) =>
    samples.some((each) => each.dataSourceId === id),
  );
  const froms = worlds.length > 1 ? [...new Set(samples.flatMap((each) => each.limitedBy))] : [];
  const cohorts = new Map<string, Cohort>();

  /** Without `holderIds`, all of the person's grants count. */
  function partFor(userId: string, resourceId: string, holderIds?: string[]): number {
    const holdingIn = (world: World): Holding | null =>
      holdingOf(world, userId, resourceId, holderIds && limitedTo(world, userId, holderIds));
    return partOf(worlds.map(holdingIn));
  }

  function hasOtherValues(userId: string, from: string): boolean {
    const values = worlds.map((world) => {
      const account = world.account(userId);
      return JSON.stringify(account && valuesOf(world, account, from));
    });
    return new Set(values).size > 1;
  }

  /** All that bears on a person's pairs, beside the grants on resources and folders. */
  function kindOf(userId: string): string {
    let kind = froms.map((from) => hasOtherValues(userId, from)).join();
    for (const world of worlds) {
      const account = world.account(userId);
      const sources = sourceIds.filter((id) => mayQuery(userId, id, world, world.at));
      kind += `|${accountKind(account)}|${marks.ofAccount(account)}|${sources.join()}`;
    }
    return kind;
  }

  /** Their groups whose grants cover a lot, the largest first. */
  function groupsOf(userId: string): string[] {
    const sizeOf = (id: string): number => past.members.get(id)?.size ?? 0;
    const all = new Set(worlds.flatMap((world) => world.groupsOf(userId)));
    return [...all].filter((id) => lots.byHolder.has(id)).sort((a, b) => sizeOf(b) - sizeOf(a));
  }

  /** The resources that they have a grant of their own on, which are taken one by one. */
  function ownResources(userId: string): string[] {
    const isHeldIn = (world: World, id: string): boolean => {
      const resource = world.resource(id);
      return resource !== null && world.grantOf(userId, resource.type, id) !== undefined;
    };
    return targetsOf(past, userId).filter(
      (id) => lots.byResource.has(id) && worlds.some((world) => isHeldIn(world, id)),
    );
  }

  function withoutGrants(userId: string): Cohort {
    const tally = Array<number>(parts).fill(0);
    for (const { sample, ids } of lots.all) {
      shift(tally, NO_PART, partFor(userId, sample, []), ids.length);
    }
    return { tally, narrower: new Map() };
  }

  /** The tally once the grants of one more holder count. */
  function withHolder(known: Tally, userId: string, earlier: string[], holderId: string): Tally {
    const tally = [...known];
    const holderIds = [...earlier, holderId];
    for (const { sample, ids } of lots.byHolder.get(holderId) ?? []) {
      shift(
        tally,
        partFor(userId, sample, earlier),
        partFor(userId, sample, holderIds),
        ids.length,
      );
    }
    return tally;
  }

  function tallyOf(userId: string): Tally {
    const groupIds = groupsOf(userId);
    let cohort = entryIn(cohorts, kindOf(userId), () => withoutGrants(userId));
    for (const [index, groupId] of groupIds.entries()) {
      const when = worlds.map((world) => world.groupsOf(userId).includes(groupId));
      const { tally, narrower } = cohort;
      cohort = entryIn(narrower, `${groupId} ${when.join()}`, () => ({
        tally: withHolder(tally, userId, groupIds.slice(0, index), groupId),
        narrower: new Map(),
      }));
    }
    const tally = withHolder(cohort.tally, userId, groupIds, userId);
    const holderIds = [...groupIds, userId];
    for (const id of ownResources(userId)) {
      shift(tally, partFor(userId, id, holderIds), partFor(userId, id), 1);
    }
    return tally;
  }

  function* resourcesIn(part: number, userId: string): Generator<string> {
    const own = new Set(ownResources(userId));
    const holderIds = [...groupsOf(userId), userId];
    const covers = holderIds.flatMap((id) => lots.byHolder.get(id) ?? []);
    const covered = lots.all.filter((lot) => covers.some((cover) => cover.has(lot)));
    for (const id of own) if (partFor(userId, id) === part) yield id;
    // Those that a grant covers come first, since the rest is mostly not needed.
    for (const { sample, ids } of new Set([...covered, ...lots.all])) {
      if (partFor(userId, sample, holderIds) !== part) continue;
      for (const id of ids) if (!own.has(id)) yield id;
    }
  }

  function listingFor(part: number, userId: string, total: number): Listing<Pair> {
    return {
      total,
      *from(offset) {
        let seen = 0;
        for (const resourceId of resourcesIn(part, userId)) {
          if (seen++ >= offset) yield { userId, resourceId };
          if (seen === total) return;
        }
      },
    };
  }

  const listings = Array.from({ length: parts }, (): Listing<Pair>[] => []);
  for (const userId of byAge(question.userIds, past.accounts)) {
    if (!worlds.some((world) => world.account(userId))) continue;
    for (const [part, total] of tallyOf(userId).entries()) {
      if (total > 0) listings[part]?.push(listingFor(part, userId, total));
    }
    if (pace.isDue()) await pace.pause();
  }
  cohorts.clear();
  return joined(listings.flat());
}
