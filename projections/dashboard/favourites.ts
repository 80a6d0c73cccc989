import type { Dashboard } from '../../contracts/dashboard.ts';
import type { ResourceType } from '../../contracts/grants.ts';
import { accessTo, resourceOf } from '../../core/access/resources.ts';
import type { Caller } from '../../core/auth/sessions.ts';
import { favouritesOf } from '../../core/favourites/stream.ts';
import { among } from '../engine/conditions.ts';
import type { CoreWithModels } from '../engine/read-models.ts';
import { reports } from '../reports.ts';
import { visibleUploads } from '../uploads.ts';

type Shown = Dashboard['favourites'];

const BY_NAME = new Intl.Collator('en', { numeric: true });

async function favouriteReports(
  core: CoreWithModels,
  caller: Caller,
  ids: string[],
): Promise<Shown> {
  const found = ids.length > 0 ? await core.models.get(reports, ids) : [];
  return found
    .filter((report) => !report.deleted && accessTo(caller, resourceOf(report)) !== null)
    .map(({ id, kind, isActive, definition: { name, description } }) => ({
      id,
      resourceType: kind,
      name,
      description,
      isActive,
    }));
}

async function favouriteUploads(
  core: CoreWithModels,
  caller: Caller,
  ids: string[],
): Promise<Shown> {
  if (ids.length === 0) return [];
  const { items } = await visibleUploads(core, caller, { where: among('id', ids) });
  return items.map(({ id, definition: { name, isActive } }) => ({
    id,
    resourceType: 'master_upload',
    name,
    description: '',
    isActive,
  }));
}

/** The favourites that the caller may see, by name. */
export async function visibleFavourites(core: CoreWithModels, caller: Caller): Promise<Shown> {
  const held = [...(await favouritesOf(core, caller)).values()];
  const idsOf = (...types: ResourceType[]): string[] =>
    held.filter((each) => types.includes(each.resourceType)).map((each) => each.resourceId);
  const found = await Promise.all([
    favouriteReports(core, caller, idsOf('instant_report', 'auto_mail')),
    favouriteUploads(core, caller, idsOf('master_upload')),
  ]);
  return found.flat().sort((a, b) => BY_NAME.compare(a.name, b.name));
}
