// Who and what could have been concerned, at any time. The rule then says who was.
import type { Past } from './past.ts';

/** A report or an upload itself, or all that ever lay in a folder or below it. */
export function resourcesUnder(past: Past, ids: Iterable<string>): string[] {
  const found = new Set(ids);
  for (const id of found) for (const inside of past.contents.get(id) ?? []) found.add(inside);
  return [...found].filter((id) => past.resources.has(id));
}

export function targetsOf(past: Past, holderId: string): string[] {
  return [...(past.grants.get(holderId)?.keys() ?? [])];
}

/** What the grants of these people and of their groups covered. */
export function grantedTo(past: Past, userIds: string[]): string[] {
  const groupIds = userIds.flatMap((id) => [...(past.memberships.get(id)?.keys() ?? [])]);
  const holderIds = [...new Set([...userIds, ...groupIds])];
  const targetIds = holderIds.flatMap((id) => targetsOf(past, id));
  return resourcesUnder(past, targetIds);
}

/** That, and what they could reach without a grant. */
export function resourcesFor(past: Past, userIds: string[]): string[] {
  if (userIds.some((id) => past.admins.has(id))) return [...past.resources.keys()];
  return [...new Set([...grantedTo(past, userIds), ...past.uploads])];
}

/** A user, or the members of a group. */
export function peopleIn(past: Past, holderId: string): string[] {
  return past.groups.has(holderId) ? [...(past.members.get(holderId) ?? [])] : [holderId];
}

/** Those whom a grant on one of these, or on a folder above one, reached. */
export function granteesOf(past: Past, ids: string[]): string[] {
  const targetIds = new Set(ids);
  const holderIds = new Set<string>();
  for (const id of targetIds) {
    for (const { value } of past.places.get(id) ?? []) if (value) targetIds.add(value);
    for (const userId of past.grantees.get(id) ?? []) holderIds.add(userId);
    for (const groupId of past.grantedGroups.get(id) ?? []) holderIds.add(groupId);
  }
  return [...new Set([...holderIds].flatMap((id) => peopleIn(past, id)))];
}

/** They, and those who needed no grant. */
export function peopleFor(past: Past, resourceIds: string[]): string[] {
  if (resourceIds.some((id) => past.uploads.has(id))) return [...past.accounts.keys()];
  return [...new Set([...granteesOf(past, resourceIds), ...past.admins])];
}
