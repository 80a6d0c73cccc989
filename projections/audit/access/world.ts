import { isDeepStrictEqual } from 'node:util';
import type { Position } from '../../../adapters/event-log/port.ts';
import type { Lookups } from '../../../contracts/access-rule.ts';
import { type Attributes, mergedAttributes } from '../../../contracts/attributes.ts';
import type { Account } from '../../../domain/accounts.ts';
import type { PastGrant, PastResource } from './facts.ts';
import type { Moment, Past, PastGroup } from './past.ts';
import { countWhile, inOrder, type Step, type Timeline, type When } from './timeline.ts';

/** Everything as it stood at one point of the past. Facts that arrive later leave it as it is. */
export interface World extends Lookups<PastGrant> {
  past: Past;
  /** The instant by which grants expire. */
  at: string;
  hasCome(step: When): boolean;
  account(id: string): Account | null;
  resource(id: string): PastResource | null;
  group(id: string): PastGroup | null;
  folderName(id: string): string | null;
  destinationName(id: string): string | null;
  groupsOf(userId: string): string[];
  /** Whether they had joined and not left, even if the group is gone. */
  isListedIn(userId: string, groupId: string): boolean;
  /** It may have expired. */
  grantOn(holderId: string, targetId: string): PastGrant | undefined;
}

/** A world that questions are asked of. Those with the same `key` give the same answers. */
export interface KeyedWorld extends World {
  key: string;
  /** The last moment that has come, if exactly those up to it have. */
  last?: { place: number; moment: Moment };
}

type GrantTest = (step: Step<PastGrant>) => boolean;

function worldOf(past: Past, at: string, hasCome: World['hasCome'], hasRunOut?: GrantTest): World {
  const stateOf = <T>(timeline: Timeline<T> | undefined): T | null =>
    timeline?.findLast(hasCome)?.value ?? null;
  const group = (id: string): PastGroup | null => stateOf(past.groups.get(id));
  function grantOn(holderId: string, targetId: string): PastGrant | undefined {
    const step = past.grants.get(holderId)?.get(targetId)?.findLast(hasCome);
    return step?.value && !hasRunOut?.(step) ? step.value : undefined;
  }
  /** The rule asks for one person's groups many times in a row. */
  let last = { userId: '', groupIds: [] as string[] };

  return {
    past,
    at,
    hasCome,
    group,
    grantOn,
    grantOf: (holderId, _type, id) => grantOn(holderId, id),
    isListedIn: (userId, groupId) => stateOf(past.memberships.get(userId)?.get(groupId)) !== null,
    account: (id) => stateOf(past.accounts.get(id)),
    resource: (id) => stateOf(past.resources.get(id)),
    folderName: (id) => stateOf(past.folderNames.get(id)),
    destinationName: (id) => stateOf(past.destinationNames.get(id)),
    folderOf: (id) => stateOf(past.places.get(id)),
    groupsOf(userId) {
      if (last.userId === userId) return last.groupIds;
      last = { userId, groupIds: [] };
      for (const [groupId, membership] of past.memberships.get(userId) ?? []) {
        if (stateOf(membership) && group(groupId)) last.groupIds.push(groupId);
      }
      return last.groupIds;
    },
  };
}

/** Moments are only added, so the last one up to an instant and their number tell which they are. */
function keyAt({ moments }: Past, at: string): string {
  const count = countWhile(moments, (moment) => moment.at <= at);
  const last = moments[count - 1];
  return `${count} ${last?.fact.position} ${last?.isExpiry}`;
}

/** Once everything that happened at the instant `at` has happened. */
export function worldAt(past: Past, at: string): KeyedWorld {
  const { end } = past;
  const world = worldOf(past, at, (step) => step.at <= at && step.position <= end);
  const place = countWhile(past.moments, (each) => each.at <= at) - 1;
  const moment = past.moments[place];
  return { ...world, key: keyAt(past, at), last: moment && { place, moment } };
}

/** As the live check sees it: every event counts, even one that is dated after `now`. */
export function presentWorld(past: Past, now: string): KeyedWorld {
  const { end, latest } = past;
  if (latest <= now) return worldAt(past, now);
  const world = worldOf(past, now, (step) => step.position <= end);
  return { ...world, key: `${keyAt(past, now)} and all up to ${end}` };
}

export type Sides = [before: World, after: World];

export function differs(sides: Sides, read: (world: World) => unknown): boolean {
  return !isDeepStrictEqual(read(sides[0]), read(sides[1]));
}

/** Just before a moment and just after it, as the log stood at `end`. */
export function sidesOf(past: Past, moment: Moment, end: Position): Sides {
  const isBefore: World['hasCome'] = (step) => step.position <= end && inOrder(step, moment) < 0;
  const { at, fact } = moment;
  if (!moment.isExpiry) {
    const isUpTo: World['hasCome'] = (step) => step.position === fact.position || isBefore(step);
    return [worldOf(past, at, isBefore), worldOf(past, at, isUpTo)];
  }
  // Grants that run out at one instant go one by one, so that each loss has a single cause.
  const justBefore = new Date(Date.parse(at) - 1).toISOString();
  const endsNow: GrantTest = ({ value }) => value?.expiresAt === at;
  return [
    worldOf(past, justBefore, isBefore, (step) => endsNow(step) && step.position < fact.position),
    worldOf(past, justBefore, isBefore, (step) => endsNow(step) && step.position <= fact.position),
  ];
}

export function groupsIn(world: World, userId: string): PastGroup[] {
  return world.groupsOf(userId).flatMap((id) => world.group(id) ?? []);
}

/** A person's own values together with their groups'. */
export function attributesIn(world: World, account: Account): Attributes {
  const holders = [account, ...groupsIn(world, account.id)];
  return mergedAttributes(holders.map(({ attributes }) => attributes));
}
