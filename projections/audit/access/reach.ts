// Who and what could have been concerned. The rule then says who was.
import { foldersAbove } from '../../../contracts/access-rule.ts';
import type { Past } from './past.ts';
import type { World } from './world.ts';

/** These, and every folder that ever lay in one of them or below it. */
export function withSubfolders(past: Past, targetIds: string[]): Set<string> {
  const found = new Set(targetIds);
  for (const id of found) for (const inside of past.subfolders.get(id) ?? []) found.add(inside);
  return found;
}

/** A report or an upload itself, or all that ever lay in a folder or below it. */
export function resourcesUnder(past: Past, targetIds: string[]): string[] {
  return [...withSubfolders(past, targetIds)].flatMap((id) =>
    past.resources.has(id) ? id : [...(past.contents.get(id) ?? [])],
  );
}

/** A user, or all who ever were members of a group. */
export function peopleIn(past: Past, holderIds: string[]): string[] {
  return holderIds.flatMap((id) => (past.groups.has(id) ? [...(past.members.get(id) ?? [])] : id));
}

export function targetsOf(past: Past, holderId: string): string[] {
  return [...(past.grants.get(holderId)?.keys() ?? [])];
}

/** What these users and groups hold grants on. */
export function heldBy(world: World, holderIds: Iterable<string>): string[] {
  return [...holderIds].flatMap((holderId) =>
    targetsOf(world.past, holderId).filter((id) => world.grantOn(holderId, id)),
  );
}

/** What these people and their groups hold grants on. */
export function grantedTo(world: World, userIds: string[]): string[] {
  return heldBy(world, new Set([...userIds, ...userIds.flatMap(world.groupsOf)]));
}

/** That, and what they could reach without a grant. */
export function targetsFor(world: World, userIds: string[]): string[] {
  const { admins, resources, uploads } = world.past;
  if (userIds.some((id) => admins.has(id))) return [...resources.keys()];
  return [...grantedTo(world, userIds), ...uploads];
}

/** The users and groups with a grant on one of these, or on a folder above one. */
export function holdersOver(world: World, targetIds: string[]): string[] {
  const { grantees, grantedGroups } = world.past;
  const covering = new Set(targetIds.flatMap((id) => [id, ...foldersAbove(world, id)]));
  return [...covering].flatMap((id) => {
    const ever = [...(grantees.get(id) ?? []), ...(grantedGroups.get(id) ?? [])];
    return ever.filter((holderId) => world.grantOn(holderId, id));
  });
}

/** They, and those who needed no grant. */
export function holdersFor(world: World, resourceIds: string[]): string[] {
  const { accounts, admins, uploads } = world.past;
  if (resourceIds.some((id) => uploads.has(id))) return [...accounts.keys()];
  return [...holdersOver(world, resourceIds), ...admins];
}
