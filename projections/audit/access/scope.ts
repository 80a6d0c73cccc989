import { isDeepStrictEqual } from 'node:util';
import { accountKind, resourceKind } from './holding.ts';
import type { Moment, Past } from './past.ts';
import {
  grantedTo,
  granteesOf,
  peopleFor,
  peopleIn,
  resourcesFor,
  resourcesUnder,
  targetsOf,
} from './reach.ts';
import type { Sides, World } from './world.ts';

/** The people and the resources between whom a moment can make a difference. Finding them takes time. */
export interface Scope {
  people(): string[];
  resources(): string[];
}

/** The one user, and the one report or upload, that a moment is about, if it is about only one. */
export function subjectsOf(past: Past, { fact }: Moment): { userId?: string; resourceId?: string } {
  const ifResource = (id: string): string | undefined => (past.resources.has(id) ? id : undefined);
  switch (fact.about) {
    case 'account':
      return { userId: fact.event.data.userId };
    case 'member':
      return { userId: fact.userId };
    case 'resource':
      return { resourceId: fact.resourceId };
    case 'place':
      return { resourceId: ifResource(fact.itemId) };
    case 'grant': {
      const userId = past.groups.has(fact.holderId) ? undefined : fact.holderId;
      return { userId, resourceId: ifResource(fact.targetId) };
    }
    default:
      return {};
  }
}

function differs(sides: Sides, read: (world: World) => unknown): boolean {
  return !isDeepStrictEqual(read(sides[0]), read(sides[1]));
}

/** What people gain or lose with a group: by its grants, as authors, and by its attributes. */
function withGroup(past: Past, groupId: string, people: () => string[], sides: Sides): Scope {
  function resources(): string[] {
    const targetIds = targetsOf(past, groupId);
    const makesAuthors = targetIds.some((id) => past.sources.has(id));
    const granted = makesAuthors ? grantedTo(past, people()) : resourcesUnder(past, targetIds);
    const hasValues = sides.some(
      (world) => Object.keys(world.group(groupId)?.attributes ?? {}).length > 0,
    );
    return hasValues ? [...new Set([...granted, ...past.ownRowsReports])] : granted;
  }
  return { people, resources };
}

function ofAccount(past: Past, userId: string, sides: Sides): Scope | null {
  const people = (): string[] => [userId];
  if (differs(sides, (world) => accountKind(world.account(userId))))
    return { people, resources: () => resourcesFor(past, [userId]) };
  const valuesIn = (world: World): unknown => {
    const { username, email, emailProof, attributes } = world.account(userId) ?? {};
    return [username, email, emailProof, attributes];
  };
  return differs(sides, valuesIn) ? { people, resources: () => [...past.ownRowsReports] } : null;
}

/** `null` if it can make none. */
export function scopeOf(past: Past, { fact }: Moment, sides: Sides): Scope | null {
  switch (fact.about) {
    case 'account':
      return ofAccount(past, fact.event.data.userId, sides);
    case 'resource': {
      const ids = [fact.resourceId];
      if (!differs(sides, (world) => resourceKind(world.resource(fact.resourceId)))) return null;
      return { people: () => peopleFor(past, ids), resources: () => ids };
    }
    case 'group': {
      const { groupId } = fact;
      const people = (): string[] => peopleIn(past, groupId);
      if (sides.some((world) => !world.group(groupId)))
        return withGroup(past, groupId, people, sides);
      const hasNewValues = differs(sides, (world) => world.group(groupId)?.attributes);
      return hasNewValues ? { people, resources: () => [...past.ownRowsReports] } : null;
    }
    case 'member':
      return withGroup(past, fact.groupId, () => [fact.userId], sides);
    case 'folder':
      return null;
    case 'place': {
      const folderIds = sides.flatMap((world) => world.folderOf(fact.itemId) ?? []);
      return {
        people: () => granteesOf(past, folderIds),
        resources: () => resourcesUnder(past, [fact.itemId]),
      };
    }
    case 'grant': {
      const people = (): string[] => peopleIn(past, fact.holderId);
      if (fact.type === 'data_source')
        return { people, resources: () => grantedTo(past, people()) };
      return { people, resources: () => resourcesUnder(past, [fact.targetId]) };
    }
  }
}
