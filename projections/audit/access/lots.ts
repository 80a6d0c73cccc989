import { isExpired } from '../../../contracts/access-rule.ts';
import type { Marks } from './filter.ts';
import { resourceKind } from './holding.ts';
import { entryIn } from './timeline.ts';
import type { World } from './world.ts';

/** Resources that the rule treats alike for everyone who has no grant of their own on one of them. */
export interface Lot {
  /** Stands for them all. */
  sample: string;
  ids: string[];
  /** How many these stand for. */
  size: number;
}

export interface Lots {
  all: Lot[];
  byResource: Map<string, Lot>;
  /** What a group's grants cover, and what a user's grants on folders do. */
  byHolder: Map<string, Set<Lot>>;
  /** The data sources of the reports, and what limits their rows. */
  sourceIds: Set<string>;
  froms: Set<string>;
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
      const holderIds = ever.filter((holderId) => world.grantOn(holderId, id));
      if (holderIds.length === 0) return above;
      return { key: id, holderIds: [...holderIds, ...above.holderIds] };
    });
  }

  return (id) => {
    let cover = ofFolder(world.folderOf(id));
    for (const groupId of grantedGroups.get(id) ?? []) {
      const grant = world.grantOn(groupId, id);
      if (!grant) continue;
      const key = `${cover.key} ${groupId} ${grant.accessLevel} ${grant.runOnly} ${isExpired(grant, world.at)}`;
      cover = { key, holderIds: [groupId, ...cover.holderIds] };
    }
    return cover;
  };
}

/** Sorts resources, each with the number that it stands for, into lots that are alike in each world. */
export function lotsOf(worlds: World[], resources: Map<string, number>, marks: Marks): Lots {
  const sides = worlds.map((world) => ({ world, coverOf: coversIn(world) }));
  const byKey = new Map<string, Lot>();
  const byResource = new Map<string, Lot>();
  const byHolder = new Map<string, Set<Lot>>();
  const [sourceIds, froms] = [new Set<string>(), new Set<string>()];

  function newLot(sample: string): Lot {
    const lot = { sample, ids: [], size: 0 };
    for (const { world, coverOf } of sides) {
      const { dataSourceId, limitedBy = [] } = world.resource(sample) ?? {};
      if (dataSourceId) sourceIds.add(dataSourceId);
      for (const from of limitedBy) froms.add(from);
      for (const id of coverOf(sample).holderIds) entryIn(byHolder, id, () => new Set()).add(lot);
    }
    return lot;
  }

  for (const [id, weight] of resources) {
    if (!worlds.some((world) => world.resource(id))) continue;
    let key = '';
    for (const { world, coverOf } of sides) {
      key += `${resourceKind(world.resource(id))}|${coverOf(id).key}|${marks.ofResource(world, id)}|`;
    }
    const lot = entryIn(byKey, key, () => newLot(id));
    lot.ids.push(id);
    lot.size += weight;
    byResource.set(id, lot);
  }
  return { all: [...byKey.values()], byResource, byHolder, sourceIds, froms };
}
