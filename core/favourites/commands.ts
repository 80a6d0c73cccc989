import { notFound } from '../../contracts/errors.ts';
import { type Favourite, MAX_FAVOURITES } from '../../contracts/favourites.ts';
import { type ResourceType, resourceType } from '../../contracts/grants.ts';
import { type FavouriteCommand, favouritesDecider } from '../../domain/favourites.ts';
import { Denied } from '../access/authorise.ts';
import { accessTo, type Asker, loadTarget, type Resource, targetOf } from '../access/resources.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { favouritesOf, streamOf } from './stream.ts';

/** `null` if there is none, or it is deleted. */
async function loadItem(
  core: Core,
  { access }: Asker,
  type: ResourceType,
  id: string,
): Promise<Resource | null> {
  const target = await loadTarget(core, access, { resourceType: type, resourceId: id });
  return target && !target.deleted ? target.resource : null;
}

/** The report or upload configuration of this id. What the caller may not see is not found. */
export async function authoriseFavourite(core: Core, asker: Asker, id: string): Promise<Favourite> {
  const unknown = notFound('Report or upload configuration');
  const loaded = await Promise.all(
    resourceType.options.map((type) => loadItem(core, asker, type, id)),
  );
  const resource = loaded.find((each) => each !== null);
  if (!resource) throw unknown;
  if (!accessTo(asker, resource)) throw new Denied(unknown, resource);
  return targetOf(resource);
}

/** Likewise, but a person may also remove a favourite that is deleted or out of their sight. */
export async function authoriseRemoval(core: Core, asker: Asker, id: string): Promise<Favourite> {
  const held = (await favouritesOf(core, asker)).get(id);
  if (!held) return authoriseFavourite(core, asker, id);
  const resource = await loadItem(core, asker, held.resourceType, id);
  return resource ? targetOf(resource) : held;
}

async function lostAmong(core: Core, asker: Asker, held: Iterable<Favourite>): Promise<string[]> {
  const lostIds: string[] = [];
  for (const { resourceType: type, resourceId } of held) {
    const resource = await loadItem(core, asker, type, resourceId);
    if (!resource || !accessTo(asker, resource)) lostIds.push(resourceId);
  }
  return lostIds;
}

export async function addFavourite(
  core: Core,
  asker: Asker,
  favourite: Favourite,
  cause: Cause,
): Promise<void> {
  async function command(): Promise<FavouriteCommand> {
    const held = await favouritesOf(core, asker);
    const needsRoom = held.size >= MAX_FAVOURITES && !held.has(favourite.resourceId);
    const lostIds = needsRoom ? await lostAmong(core, asker, held.values()) : [];
    return { type: 'Add', favourite, lostIds };
  }
  await streamOf(core, asker).execute(favouritesDecider, command, cause);
}

export async function removeFavourite(
  core: Core,
  asker: Asker,
  favourite: Favourite,
  cause: Cause,
): Promise<void> {
  await streamOf(core, asker).execute(favouritesDecider, { type: 'Remove', favourite }, cause);
}
