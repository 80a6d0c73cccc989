// Orders that no index holds. Only the ids of the matches are ordered, and one page is then fetched.
import type { Condition, Query } from '../../adapters/read-store/port.ts';
import { wordsOf } from '../../contracts/search.ts';
import { searching } from '../engine/conditions.ts';
import type { Projection, Stored } from '../engine/projection.ts';
import type { Found, ReadModels } from '../engine/read-models.ts';

/** What a search ranks by, both `folded`. */
export interface Ranked {
  nameKey: string;
  /** The name with the description, or with an upload's table. */
  summaryKey: string;
}

/** The best first. */
const RANKS = { name: 0, startOfName: 1, wordsInName: 2, wordsInSummary: 3, elsewhere: 4 };

function rankOf(words: string[], nameKey: string, isInSummary: boolean): number {
  if (!words.every((word) => nameKey.includes(word)))
    return isInSummary ? RANKS.wordsInSummary : RANKS.elsewhere;
  const name = wordsOf(nameKey).join(' ');
  const phrase = words.join(' ');
  if (name === phrase) return RANKS.name;
  return name.startsWith(phrase) ? RANKS.startOfName : RANKS.wordsInName;
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

export async function idsMatching(
  models: ReadModels,
  projection: Projection,
  where: Condition[],
): Promise<Set<string>> {
  const groups = await models.group(projection, { where, by: ['id'] });
  return new Set(groups.map(({ key }) => String(key[0])));
}

export async function pageOfIds<T>(
  models: ReadModels,
  projection: Projection<T>,
  ids: string[],
  { offset = 0, limit = ids.length }: Query,
): Promise<Found<Stored<T>>> {
  const shown = ids.slice(offset, offset + limit);
  const records = await models.get(projection, shown);
  const byId = new Map(records.map((record) => [record.id, record]));
  return { items: shown.flatMap((id) => byId.get(id) ?? []), total: ids.length };
}

/** A page of what `where` and the search `q` find: the best match first, and equals in the list's usual order. */
export async function pageByBestMatch<T extends Ranked>(
  models: ReadModels,
  projection: Projection<T>,
  q: string,
  { where = [], ...page }: Query,
): Promise<Found<Stored<T>>> {
  const [matches, inSummary] = await Promise.all([
    models.group(projection, {
      where: [...where, ...searching(q)],
      by: ['id', 'nameKey', 'createdAt'],
    }),
    idsMatching(models, projection, [...where, ...searching(q, 'summaryKey')]),
  ]);
  const words = wordsOf(q);
  const ids = matches
    .map(({ key }) => {
      const [id = '', nameKey = '', createdAt = ''] = key.map(String);
      return { id, createdAt, rank: rankOf(words, nameKey, inSummary.has(id)) };
    })
    .sort((a, b) => a.rank - b.rank || compare(a.createdAt, b.createdAt) || compare(a.id, b.id))
    .map(({ id }) => id);
  return pageOfIds(models, projection, ids, page);
}
