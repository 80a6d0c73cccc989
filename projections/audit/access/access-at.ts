import { LRUCache } from 'lru-cache';
import { type HoldingFilter, marksOf, matcher } from './filter.ts';
import { type Holding, holdingOf } from './holding.ts';
import { joined, type Listing, mapped } from './listing.ts';
import { listMailed } from './mailed.ts';
import { newPace } from './pace.ts';
import { listPairs, type Pair } from './pairs.ts';
import type { Past } from './past.ts';
import { holdersFor, peopleIn, resourcesUnder, targetsFor } from './reach.ts';
import { NO_PART, type Question } from './survey.ts';
import type { KeyedWorld, World } from './world.ts';

export const VIAS: Holding['via'][] = ['grant', 'admin', 'open'];

/** Each takes memory for its people and its resources, and none for their pairs. */
const ANSWERS_KEPT = 16;
const answers = new WeakMap<Past, LRUCache<string, Promise<Listing<Holding>>>>();

export function scopeOf(
  world: World,
  filter: HoldingFilter,
): { userIds: string[]; resourceIds: string[] } {
  const { past } = world;
  const people = filter.userId ?? (filter.groupId && peopleIn(past, filter.groupId));
  const things = filter.resourceId ?? (filter.folderId && resourcesUnder(past, filter.folderId));
  if (things)
    return { userIds: people ?? peopleIn(past, holdersFor(world, things)), resourceIds: things };
  if (people)
    return { userIds: people, resourceIds: resourcesUnder(past, targetsFor(world, people)) };
  return { userIds: [...past.accounts.keys()], resourceIds: [...past.resources.keys()] };
}

async function answer(world: World, filter: HoldingFilter): Promise<Listing<Holding>> {
  const { past } = world;
  const matches = matcher(filter);
  const question: Question = {
    past,
    worlds: [world],
    marks: marksOf(filter),
    parts: VIAS.length,
    partOf: ([holding]) => (holding && matches(holding) ? VIAS.indexOf(holding.via) : NO_PART),
  };
  const pace = newPace();
  const pairs = await listPairs(question, scopeOf(world, filter), pace);
  function holdingFor({ userId, resourceId }: Pair): Holding {
    const holding = holdingOf(world, userId, resourceId);
    if (!holding) throw new Error(`${userId} was counted on ${resourceId}, but had no access`);
    return holding;
  }
  return joined([mapped(pairs, holdingFor), await listMailed(world, filter, pace)]);
}

/** Who could do what: by grant, as an admin, through open uploads, and by mail. */
export function accessAt(world: KeyedWorld, filter: HoldingFilter): Promise<Listing<Holding>> {
  const kept = answers.get(world.past) ?? new LRUCache({ max: ANSWERS_KEPT });
  answers.set(world.past, kept);
  const key = `${world.key} ${JSON.stringify(filter)}`;
  const listing = kept.get(key) ?? answer(world, filter);
  kept.set(key, listing);
  return listing;
}
