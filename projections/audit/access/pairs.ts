import { joined, type Listing } from './listing.ts';
import { lotsOf } from './lots.ts';
import type { Pace } from './pace.ts';
import { type Question, surveyOf } from './survey.ts';
import type { Timeline } from './timeline.ts';

export interface Pair {
  userId: string;
  resourceId: string;
}

/** Ids, each with the number that it stands for. */
export type Weighted = Map<string, number>;

export function eachAlone(ids: Iterable<string>): Weighted {
  const weighted: Weighted = new Map();
  for (const id of ids) weighted.set(id, 1);
  return weighted;
}

/** The oldest first, so that every server pages alike at any later time. */
export function byAge(ids: string[], timelines: Map<string, Timeline<unknown>>): string[] {
  const born = [...new Set(ids)].map((id) => ({
    id,
    position: timelines.get(id)?.[0]?.position ?? '',
  }));
  return born.sort((a, b) => (a.position < b.position ? -1 : 1)).map(({ id }) => id);
}

function pairsOf(userId: string, total: number, resourceIds: () => string[]): Listing<Pair> {
  return {
    total,
    *from(offset) {
      for (const resourceId of resourceIds().slice(offset)) yield { userId, resourceId };
    },
  };
}

/** The pairs of each part in turn, person by person, and then resource by resource. */
export async function listPairs(
  question: Question,
  { userIds, resourceIds }: { userIds: string[]; resourceIds: string[] },
  pace: Pace,
): Promise<Listing<Pair>> {
  const { past, worlds, marks, parts } = question;
  const resources = eachAlone(byAge(resourceIds, past.resources));
  const survey = surveyOf(question, lotsOf(worlds, resources, marks));
  const listings = Array.from({ length: parts }, (): Listing<Pair>[] => []);
  for (const userId of byAge(userIds, past.accounts)) {
    if (!worlds.some((world) => world.account(userId))) continue;
    for (const [part, total] of survey.tallyOf(userId).entries()) {
      const reached = (): string[] => byAge([...survey.resourcesIn(part, userId)], past.resources);
      if (total > 0) listings[part]?.push(pairsOf(userId, total, reached));
    }
    if (pace.isDue()) await pace.pause();
  }
  return joined(listings.flat());
}

/** How many pairs there are in each part. */
export async function countPairs(
  question: Question,
  people: Weighted,
  resources: Weighted,
  pace: Pace,
): Promise<number[]> {
  const { worlds, marks, parts } = question;
  const survey = surveyOf(question, lotsOf(worlds, resources, marks));
  let totals = Array<number>(parts).fill(0);
  for (const [userId, weight] of people) {
    if (!worlds.some((world) => world.account(userId))) continue;
    const tally = survey.tallyOf(userId);
    totals = totals.map((total, part) => total + weight * (tally[part] ?? 0));
    if (pace.isDue()) await pace.pause();
  }
  return totals;
}
