import { accountKind, resourceKind } from './holding.ts';
import type { Moment, Past } from './past.ts';
import { grantedTo, heldBy, holdersFor, holdersOver, peopleIn, targetsFor } from './reach.ts';
import { differs, type Sides, type World } from './world.ts';

/** Between whom and what a moment can make a difference. Finding them takes time. */
export interface Scope {
  /** Users, and groups for their members. */
  holderIds(): string[];
  /** Resources, and folders for all that is in or below them. */
  targetIds(): string[];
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

function ofOwnRows(past: Past, holderId: string): Scope {
  return { holderIds: () => [holderId], targetIds: () => [...past.ownRowsReports] };
}

/** What a user or all the members gain or lose with a group: by its grants, and by its attributes. */
function withGroup(past: Past, groupId: string, holderId: string, sides: Sides): Scope {
  function targetsIn(world: World): string[] {
    const held = heldBy(world, [groupId]);
    // With a data source, any of their grants on a folder can make them authors.
    const makesAuthors = held.some((id) => past.sources.has(id));
    const hasValues = Object.keys(world.group(groupId)?.attributes ?? {}).length > 0;
    return [
      ...(makesAuthors ? grantedTo(world, peopleIn(past, [holderId])) : held),
      ...(hasValues ? past.ownRowsReports : []),
    ];
  }
  return { holderIds: () => [holderId], targetIds: () => sides.flatMap(targetsIn) };
}

function ofAccount(past: Past, userId: string, sides: Sides): Scope | null {
  if (differs(sides, (world) => accountKind(world.account(userId))))
    return { holderIds: () => [userId], targetIds: () => targetsFor(sides[0], [userId]) };
  const valuesIn = (world: World): unknown => {
    const { username, email, emailProof, attributes } = world.account(userId) ?? {};
    return [username, email, emailProof, attributes];
  };
  return differs(sides, valuesIn) ? ofOwnRows(past, userId) : null;
}

function ofGroup(past: Past, groupId: string, sides: Sides): Scope | null {
  if (sides.some((world) => !world.group(groupId))) return withGroup(past, groupId, groupId, sides);
  const hasNewValues = differs(sides, (world) => world.group(groupId)?.attributes);
  return hasNewValues ? ofOwnRows(past, groupId) : null;
}

/** `null` if it can make none. */
export function scopeOf(past: Past, { fact }: Moment, sides: Sides): Scope | null {
  const [before] = sides;
  switch (fact.about) {
    case 'account':
      return ofAccount(past, fact.event.data.userId, sides);
    case 'resource': {
      const ids = [fact.resourceId];
      if (!differs(sides, (world) => resourceKind(world.resource(fact.resourceId)))) return null;
      return { holderIds: () => holdersFor(before, ids), targetIds: () => ids };
    }
    case 'group':
      return ofGroup(past, fact.groupId, sides);
    case 'member':
      return withGroup(past, fact.groupId, fact.userId, sides);
    case 'folder':
    case 'destination':
      return null;
    case 'place': {
      const folderIds = sides.flatMap((world) => world.folderOf(fact.itemId) ?? []);
      return { holderIds: () => holdersOver(before, folderIds), targetIds: () => [fact.itemId] };
    }
    case 'grant': {
      const { holderId, type, targetId } = fact;
      const targetIds = (): string[] =>
        type === 'data_source' ? grantedTo(before, peopleIn(past, [holderId])) : [targetId];
      return { holderIds: () => [holderId], targetIds };
    }
  }
}
