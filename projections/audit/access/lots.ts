import type { Marks } from './filter.ts';
import { resourceKind } from './holding.ts';
import { entryIn } from './timeline.ts';
import type { World } from './world.ts';

/** Resources that the rule treats alike for everyone who has no grant of their own on one of them. */
export interface Lot {
  /** Stands for them all. */
  sample: string;
  ids: string[];
}

export interface Lots {
  all: Lot[];
  byResource: Map<string, Lot>;
  /** What a group's grants cover, and what a user's grants on folders do. */
  byHolder: Map<string, Set<Lot>>;
}

/** The grants that cover something: a text that is the same for the same grants, and who holds them. */
interface Cover {
  key: string;
  holderIds: string[];
}

const UNCOVERED: Cover = { key: '', holderIds: [] };

function coversIn(world: World): (resourceId: string) => Cover {
  const { grantees, grantedGroups } = world.past;
  const folders = new Map<string, Cover>();

  function ofFolder(id: string | null): Cover {
    if (id === null) return UNCOVERED;
    return entryIn(folders, id, () => {
      const above = ofFolder(world.folderOf(id));
      const ever = [...(grantees.get(id) ?? []), ...(grantedGroups.get(id) ?? [])];
      const holderIds = ever.filter((holderId) => world.grantOf(holderId, 'folder', id));
      if (holderIds.length === 0) return above;
      return { key: id, holderIds: [...holderIds, ...above.holderIds] };
    });
  }

  return (id) => {
    const resource = world.resource(id);
    if (!resource) return UNCOVERED;
    let cover = ofFolder(world.folderOf(id));
    for (const groupId of grantedGroups.get(id) ?? []) {
      const grant = world.grantOf(groupId, resource.type, id);
      if (!grant) continue;
      const key = `${cover.key} ${groupId} ${grant.accessLevel} ${grant.runOnly} ${grant.expiresAt}`;
      cover = { key, holderIds: [groupId, ...cover.holderIds] };
    }
    return cover;
  };
}

/** Sorts resources into lots that are alike in each of the worlds. */
export function lotsOf(worlds: World[], resourceIds: string[], marks: Marks): Lots {
  const sides = worlds.map((world) => ({ world, coverOf: coversIn(world) }));
  const byKey = new Map<string, Lot>();
  const byResource = new Map<string, Lot>();
  const byHolder = new Map<string, Set<Lot>>();

  function newLot(sample: string): Lot {
    const lot = { sample, ids: [] };
    for (const holderId of sides.flatMap(({ coverOf }) => coverOf(sample).holderIds)) {
      entryIn(byHolder, holderId, () => new Set()).add(lot);
    }
    return lot;
  }

  for (const id of resourceIds) {
    if (!worlds.some((world) => world.resource(id))) continue;
    let key = '';
    for (const { world, coverOf } of sides) {
      key += `${resourceKind(world.resource(id))}|${coverOf(id).key}|${marks.ofResource(world, id)}|`;
    }
    const lot = entryIn(byKey, key, () => newLot(id));
    lot.ids.push(id);
    byResource.set(id, lot);
  }
  return { all: [...byKey.values()], byResource, byHolder };
}
