// When the access behind each item of a review was last used.
import { foldersAbove, isExpired } from '../../contracts/access-rule.ts';
import { FROM_ATTRIBUTE } from '../../contracts/parameters.ts';
import type { ListedItem } from '../../contracts/reviews.ts';
import { countedAt } from '../../core/clock/corrections.ts';
import { type AccessState, grantsOf, lookupsIn } from '../../domain/access.ts';
import type { Situation } from '../../domain/review-decisions.ts';
import { historyFor } from '../audit/access/history.ts';
import type { Past } from '../audit/access/past.ts';
import type { Timeline } from '../audit/access/timeline.ts';
import { readingNow } from '../audit/reading.ts';
import { clockHistory } from '../clock.ts';
import { among } from '../engine/conditions.ts';
import type { CoreWithModels } from '../engine/read-models.ts';
import { uses } from './uses.ts';

const PEOPLE_PER_READ = 100;

/** Times by id. */
type Latest = Map<string, string>;

function noteLater(latest: Latest, id: string, at: string): void {
  if (at > (latest.get(id) ?? '')) latest.set(id, at);
}

interface GroupReach {
  memberIds: Set<string>;
  /** What it has grants on, and its attributes as a parameter's `from` names them. */
  targetIds: Set<string>;
}

/** As they are now together with what was listed, so the review's own revocations hide no use. */
function reachOfGroups(
  { list, access, at }: Situation,
  items: ListedItem[],
): Map<string | null, GroupReach> {
  const groups = new Map<string | null, GroupReach>();
  for (const { groupId } of items) {
    if (groupId === null || groups.has(groupId)) continue;
    const live = [...grantsOf(access, groupId).values()].filter((grant) => !isExpired(grant, at));
    const group = access.groups.get(groupId);
    const attributes = Object.keys(group?.attributes ?? {}).map((name) => FROM_ATTRIBUTE + name);
    groups.set(groupId, {
      memberIds: new Set(group?.members.keys()),
      targetIds: new Set([...live.map(({ resourceId }) => resourceId), ...attributes]),
    });
  }
  for (const { groupId, userId, resourceId } of list.items) {
    if (userId !== null) groups.get(groupId)?.memberIds.add(userId);
    if (resourceId !== null) groups.get(groupId)?.targetIds.add(resourceId);
  }
  return groups;
}

/** All that using a resource drew on: its folders then and now, its data source and any attributes. */
function drawnOn(past: Past, access: AccessState, id: string, at: string): string[] {
  const then = <T>(timeline: Timeline<T> | undefined): T | null =>
    timeline?.findLast((step) => step.at <= at)?.value ?? null;
  const { dataSourceId, limitedBy = [] } = then(past.resources.get(id)) ?? {};
  return [
    id,
    ...foldersAbove({ folderOf: (each) => then(past.places.get(each)) }, id),
    ...foldersAbove(lookupsIn(access), id),
    ...(dataSourceId === undefined ? [] : [dataSourceId]),
    ...limitedBy,
  ];
}

/** For each of these people, the last use of each resource and of all that it drew on. */
async function* usesByPerson(
  core: CoreWithModels,
  access: AccessState,
  userIds: string[],
): AsyncGenerator<[userId: string, Latest]> {
  const { models } = core;
  const { corrections } = await clockHistory(models);
  const past = await historyFor(core, await readingNow(core));
  for (let start = 0; start < userIds.length; start += PEOPLE_PER_READ) {
    const where = among('userId', userIds.slice(start, start + PEOPLE_PER_READ));
    const people = new Map<string, Latest>();
    for (const use of await models.find(uses, { where })) {
      const latest = people.get(use.userId) ?? new Map<string, string>();
      people.set(use.userId, latest);
      const at = countedAt(corrections, use);
      for (const id of drawnOn(past, access, use.resourceId, at)) noteLater(latest, id, at);
    }
    yield* people;
  }
}

/** One item, as it looks to one of the people whose use counts for it: by what they used. */
type Interest = (targetId: string) => string | undefined;

/** Each person's items, and for each of those the way to tell whether a use counts for it. */
function interestsOf(situation: Situation, items: ListedItem[]): Map<string, Interest[]> {
  const groups = reachOfGroups(situation, items);
  const interests = new Map<string, Interest[]>();
  function add(userId: string, interest: Interest): void {
    const held = interests.get(userId);
    if (held) held.push(interest);
    else interests.set(userId, [interest]);
  }

  /** The ids of the items, by holder and then by resource. */
  const grants = new Map<string, Map<string, string>>();
  for (const { id, userId, groupId, resourceId } of items) {
    const holderId = userId ?? groupId ?? '';
    if (resourceId === null) {
      const targetIds = groups.get(groupId)?.targetIds;
      add(holderId, (targetId) => (targetIds?.has(targetId) ? id : undefined));
    } else {
      grants.set(holderId, (grants.get(holderId) ?? new Map()).set(resourceId, id));
    }
  }
  for (const [holderId, itemIds] of grants) {
    for (const userId of groups.get(holderId)?.memberIds ?? [holderId])
      add(userId, (targetId) => itemIds.get(targetId));
  }
  return interests;
}

/** By the items' ids, for those that have a use. It reads only the uses of the people concerned. */
export async function lastUsesOf(
  core: CoreWithModels,
  situation: Situation,
  items: ListedItem[],
): Promise<Latest> {
  const interests = interestsOf(situation, items);
  const found: Latest = new Map();
  for await (const [userId, used] of usesByPerson(core, situation.access, [...interests.keys()])) {
    for (const itemFor of interests.get(userId) ?? []) {
      for (const [targetId, at] of used) {
        const itemId = itemFor(targetId);
        if (itemId !== undefined) noteLater(found, itemId, at);
      }
    }
  }
  return found;
}
