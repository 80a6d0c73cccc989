// Counts a person's pairs with resources without visiting them. One group of everyone with a grant
// on one folder makes millions. So the rule is asked about one resource of each lot, and about a
// person's groups one more at a time, the largest first. All who share those groups share the answer.
import { isExpired, type Lookups, mayQuery } from '../../../contracts/access-rule.ts';
import type { PastGrant } from './facts.ts';
import type { Marks } from './filter.ts';
import { accountKind, type Holding, holdingOf, valuesOf } from './holding.ts';
import type { Lot, Lots } from './lots.ts';
import type { Past } from './past.ts';
import { targetsOf } from './reach.ts';
import { entryIn } from './timeline.ts';
import type { World } from './world.ts';

export interface Question {
  past: Past;
  /** One for an instant, and two for a change. */
  worlds: World[];
  marks: Marks;
  /** The answer has this many parts, one after another. */
  parts: number;
  /** The part that a pair belongs in, by its holding in each world, or `NO_PART`. */
  partOf(holdings: (Holding | null)[]): number;
}

export const NO_PART = -1;

/** The number of resources in each part. */
type Tally = number[];

export interface Survey {
  tallyOf(userId: string): Tally;
  resourcesIn(part: number, userId: string): Iterable<string>;
}

/** A person or one of their groups, with the lots that its grants cover. */
interface Holder {
  id: string;
  /** Also tells in which of the worlds they were a member. */
  key: string;
  covers: Set<Lot>;
}

/** What is known of all the people of one kind who share some groups. */
interface Cohort {
  tally: Tally;
  /** By a further group. */
  narrower: Map<string, Cohort>;
}

/** People of one kind differ only in their grants on resources and folders. */
interface Kind {
  cohort?: Cohort;
  /** The rule's answers so far, by the grants that had a say. */
  known: Map<Lot, Map<string, number>>;
}

/** As if only these holders' grants counted, and of the person's own only those on folders. */
function limitedTo(world: World, userId: string, holders: Holder[]): Lookups<PastGrant> {
  return {
    groupsOf: world.groupsOf,
    folderOf: world.folderOf,
    grantOf(holderId, type, id) {
      const isOwnItem = holderId === userId && type !== 'folder';
      const counts = !isOwnItem && holders.some((holder) => holder.id === holderId);
      return counts || type === 'data_source' ? world.grantOf(holderId, type, id) : undefined;
    },
  };
}

function keyOf(holders: Holder[], lot: Lot): string {
  let key = '';
  for (const holder of holders) if (holder.covers.has(lot)) key += holder.key;
  return key;
}

function shift(tally: Tally, from: number, to: number, count: number): void {
  if (from !== NO_PART) tally[from] = (tally[from] ?? 0) - count;
  if (to !== NO_PART) tally[to] = (tally[to] ?? 0) + count;
}

function hasOtherValues(worlds: World[], userId: string, from: string): boolean {
  const values = worlds.map((world) => {
    const account = world.account(userId);
    return JSON.stringify(account && valuesOf(world, account, from));
  });
  return new Set(values).size > 1;
}

export function surveyOf({ past, worlds, marks, parts, partOf }: Question, lots: Lots): Survey {
  const sourceIds = [...lots.sourceIds].filter((id) => past.sources.has(id));
  const froms = worlds.length > 1 ? [...lots.froms] : [];
  const kinds = new Map<string, Kind>();

  function kindOf(userId: string): Kind {
    let key = froms.map((from) => hasOtherValues(worlds, userId, from)).join();
    for (const world of worlds) {
      const account = world.account(userId);
      const sources = sourceIds.filter((id) => mayQuery(userId, id, world, world.at));
      key += `|${accountKind(account)}|${marks.ofAccount(account)}|${sources.join()}`;
    }
    return entryIn(kinds, key, () => ({ known: new Map() }));
  }

  /** Those whose grants cover a lot: their groups, the largest first, and then they themselves. */
  function holdersOf(userId: string): Holder[] {
    const sizeOf = (id: string): number => past.members.get(id)?.size ?? 0;
    const memberships = worlds.map((world) => world.groupsOf(userId));
    const groupIds = [...new Set(([] as string[]).concat(...memberships))];
    const holders: Holder[] = [];
    for (const id of [...groupIds.sort((a, b) => sizeOf(b) - sizeOf(a)), userId]) {
      const covers = lots.byHolder.get(id);
      const when = covers && memberships.map((ids) => ids.includes(id));
      if (covers) holders.push({ id, key: `${id} ${when} `, covers });
    }
    return holders;
  }

  /** Leaves out their own grants on its resources. */
  function partOfLot(userId: string, kind: Kind, holders: Holder[], lot: Lot): number {
    const holdingIn = (world: World): Holding | null =>
      holdingOf(world, userId, lot.sample, limitedTo(world, userId, holders));
    const known = entryIn(kind.known, lot, () => new Map());
    return entryIn(known, keyOf(holders, lot), () => partOf(worlds.map(holdingIn)));
  }

  /** The resources that they have a grant of their own on, which are taken one by one. */
  function ownResources(userId: string, kind: Kind, holders: Holder[]): Map<string, number> {
    const own = new Map<string, number>();
    for (const id of targetsOf(past, userId)) {
      const lot = lots.byResource.get(id);
      if (!lot || !worlds.some((world) => world.grantOn(userId, id))) continue;
      let key = keyOf(holders, lot);
      for (const world of worlds) {
        const grant = world.grantOn(userId, id);
        key += `|${grant?.accessLevel} ${grant?.runOnly} ${grant && isExpired(grant, world.at)}`;
      }
      const known = entryIn(kind.known, lot, () => new Map());
      const ask = (): number => partOf(worlds.map((world) => holdingOf(world, userId, id)));
      own.set(id, entryIn(known, key, ask));
    }
    return own;
  }

  /** The tally once the grants of the last of these holders count too. */
  function withLast(known: Tally, userId: string, kind: Kind, holders: Holder[]): Tally {
    const tally = [...known];
    const earlier = holders.slice(0, -1);
    for (const lot of holders.at(-1)?.covers ?? []) {
      const from = partOfLot(userId, kind, earlier, lot);
      shift(tally, from, partOfLot(userId, kind, holders, lot), lot.size);
    }
    return tally;
  }

  function withoutGrants(userId: string, kind: Kind): Cohort {
    const tally = Array<number>(parts).fill(0);
    for (const lot of lots.all) shift(tally, NO_PART, partOfLot(userId, kind, [], lot), lot.size);
    return { tally, narrower: new Map() };
  }

  function tallyOf(userId: string): Tally {
    const [kind, holders] = [kindOf(userId), holdersOf(userId)];
    let cohort = (kind.cohort ??= withoutGrants(userId, kind));
    for (const [index, { key }] of holders.entries()) {
      const { tally, narrower } = cohort;
      cohort = entryIn(narrower, key, () => ({
        tally: withLast(tally, userId, kind, holders.slice(0, index + 1)),
        narrower: new Map(),
      }));
    }
    const tally = [...cohort.tally];
    for (const [id, part] of ownResources(userId, kind, holders)) {
      shift(tally, partOfLot(userId, kind, holders, lots.byResource.get(id) as Lot), part, 1);
    }
    return tally;
  }

  function* resourcesIn(part: number, userId: string): Generator<string> {
    const [kind, holders] = [kindOf(userId), holdersOf(userId)];
    const own = ownResources(userId, kind, holders);
    for (const [id, itsPart] of own) if (itsPart === part) yield id;
    for (const lot of lots.all) {
      if (partOfLot(userId, kind, holders, lot) !== part) continue;
      for (const id of lot.ids) if (!own.has(id)) yield id;
    }
  }

  return { tallyOf, resourcesIn };
}
