// Each person who joins a group changes their access to all in its folder, and each report that is
// filed there changes that of every member. To count these changes without a pass over the folder
// or the group for each, both are kept sorted into kinds, and one of a kind stands in for the rest.
import type { Position } from '../../../adapters/event-log/port.ts';
import { foldersAbove } from '../../../contracts/access-rule.ts';
import type { Marks } from './filter.ts';
import { accountKind, resourceKind } from './holding.ts';
import { eachAlone, type Weighted } from './pairs.ts';
import type { Past } from './past.ts';
import { grantedTo, holdersOver, peopleIn, withSubfolders } from './reach.ts';
import { countWhile, entryIn, inOrder, type Timeline } from './timeline.ts';
import type { Sides, World } from './world.ts';

/** What is in a folder or a group, by kind. */
type Sorting = (world: World) => { byKind: Map<string, Set<string>>; kinds: Map<string, string> };

/** From one world to the next, it sorts again only those that had a step in between. */
function newSorting(
  ids: Iterable<string>,
  end: Position,
  timelinesOf: (id: string) => (Timeline<unknown> | undefined)[],
  kindOf: (world: World, id: string) => string | null,
): Sorting {
  const steps = [...ids]
    .flatMap((id) =>
      timelinesOf(id).flatMap((timeline = []) => timeline.map((step) => ({ id, step }))),
    )
    .filter(({ step }) => step.position <= end)
    .sort((a, b) => inOrder(a.step, b.step));
  const byKind = new Map<string, Set<string>>();
  const kinds = new Map<string, string>();
  let taken = 0;

  return (world) => {
    const due = countWhile(steps, ({ step }) => world.hasCome(step));
    for (const { id } of steps.slice(Math.min(taken, due), Math.max(taken, due))) {
      byKind.get(kinds.get(id) ?? '')?.delete(id);
      kinds.delete(id);
      const kind = kindOf(world, id);
      if (kind === null) continue;
      kinds.set(id, kind);
      entryIn(byKind, kind, () => new Set()).add(id);
    }
    taken = due;
    return { byKind, kinds };
  };
}

/** Adds one of each kind, to stand for all of it that are not in `weighted` by themselves. */
function addSamples(
  weighted: Weighted,
  alone: Set<string>,
  { byKind, kinds }: ReturnType<Sorting>,
): void {
  const apart = new Map<string | undefined, number>();
  for (const id of alone.size < kinds.size ? alone : kinds.keys()) {
    if (alone.has(id)) apart.set(kinds.get(id), (apart.get(kinds.get(id)) ?? 0) + 1);
  }
  for (const [kind, ids] of byKind) {
    for (const id of ids) {
      if (alone.has(id)) continue;
      weighted.set(id, ids.size - (apart.get(kind) ?? 0));
      break;
    }
  }
}

export interface Samples {
  /** What is in or below the targets, for a moment that is about one person. */
  resources(sides: Sides, userId: string, targetIds: string[]): Weighted;
  /** The holders' people, for a moment that is about one resource. */
  people(sides: Sides, resourceId: string, holderIds: string[]): Weighted;
}

export function newSamples(past: Past, end: Position, marks: Marks): Samples {
  const sortings = new Map<string, Sorting>();

  function contentsOf(folderId: string): Sorting {
    const kindOf = (world: World, id: string): string | null => {
      const resource = world.folderOf(id) === folderId && world.resource(id);
      return resource ? resourceKind(resource) + marks.ofName(resource.name) : null;
    };
    const timelinesOf = (id: string): (Timeline<unknown> | undefined)[] => [
      past.resources.get(id),
      past.places.get(id),
    ];
    return newSorting(past.contents.get(folderId) ?? [], end, timelinesOf, kindOf);
  }

  function membersOf(groupId: string): Sorting {
    const kindOf = (world: World, id: string): string | null => {
      const account = world.isListedIn(id, groupId) && world.account(id);
      return account ? accountKind(account) + marks.ofAccount(account) : null;
    };
    const timelinesOf = (id: string): (Timeline<unknown> | undefined)[] => [
      past.accounts.get(id),
      past.memberships.get(id)?.get(groupId),
    ];
    return newSorting(past.members.get(groupId) ?? [], end, timelinesOf, kindOf);
  }

  function resources(sides: Sides, userId: string, targetIds: string[]): Weighted {
    const [world] = sides;
    const targets = withSubfolders(past, targetIds);
    const granted = sides.flatMap((side) => grantedTo(side, [userId]));
    const inScope = granted.filter((id) => targets.has(world.folderOf(id) ?? ''));
    const alone = new Set([...targets, ...inScope].filter((id) => past.resources.has(id)));
    const weighted = eachAlone(alone);
    for (const id of targets) {
      if (past.contents.has(id))
        addSamples(weighted, alone, entryIn(sortings, id, () => contentsOf(id))(world));
    }
    return weighted;
  }

  function people(sides: Sides, resourceId: string, holderIds: string[]): Weighted {
    const sizeOf = (id: string): number => past.members.get(id)?.size ?? 0;
    const [largest = ''] = holderIds.toSorted((a, b) => sizeOf(b) - sizeOf(a));
    if (sizeOf(largest) === 0) return eachAlone(peopleIn(past, holderIds));

    // Where the group may write, a grant on a data source sets a member apart too.
    const mayWrite = sides.some((world) =>
      foldersAbove(world, resourceId).some(
        (id) => world.grantOn(largest, id)?.accessLevel === 'write',
      ),
    );
    const targetIds = [resourceId, ...(mayWrite ? past.sources : [])];
    const others = new Set([
      ...holderIds,
      ...sides.flatMap((world) => holdersOver(world, targetIds)),
    ]);
    others.delete(largest);
    const othersSize = [...others].reduce((sum, id) => sum + sizeOf(id), 0);
    if (othersSize > sizeOf(largest)) return eachAlone(peopleIn(past, holderIds));

    const alone = new Set(peopleIn(past, [...others]));
    const weighted = eachAlone(alone);
    addSamples(weighted, alone, entryIn(sortings, largest, () => membersOf(largest))(sides[0]));
    return weighted;
  }

  return { resources, people };
}
