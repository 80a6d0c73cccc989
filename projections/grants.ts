import type { Condition, Query, Scalar } from '../adapters/read-store/port.ts';
import { grantOf, type HeldGrant } from '../domain/access.ts';
import { folderPath, type Organisation } from '../domain/organisation.ts';
import { sourceNames } from './data-sources.ts';
import { matching, NOT_DELETED, searching } from './engine/conditions.ts';
import type { Projection } from './engine/projection.ts';
import { folded, wordsOf } from '../contracts/search.ts';
import type { CoreWithModels, Found, ReadModels } from './engine/read-models.ts';
import { reports } from './reports.ts';
import { uploads } from './uploads.ts';
import { users } from './users.ts';

/** The user's and the resource's present names are looked up when a page is answered. */
export interface GrantRecord extends HeldGrant {
  deleted: boolean;
  search: string;
}

export const grants: Projection<GrantRecord> = {
  name: 'grants',
  version: 2,
  indexes: [
    ['deleted', 'grantedAt'],
    ['deleted', 'expiresAt'],
    ['userId', 'deleted'],
    ['groupId', 'deleted'],
    ['resourceId', 'deleted'],
  ],
  changes(event) {
    if (event.type === 'AccessGranted') {
      const grant = grantOf(event);
      const search = folded(grant.grantedBy, grant.reason);
      return [{ id: grant.id, apply: () => ({ ...grant, deleted: false, search }) }];
    }
    if (event.type !== 'AccessRevoked') return [];
    return [{ id: event.data.grantId, apply: (grant) => grant && { ...grant, deleted: true } }];
  },
};

type Named = { id: string; name: string };

/** A word may be in the holder's details, the resource's name or the grant itself. */
async function holding(
  models: ReadModels,
  state: Organisation,
  sources: Named[],
  word: string,
): Promise<Condition> {
  const idsOf = async (projection: Projection, field: string): Promise<string[]> => {
    const where: Condition[] = [NOT_DELETED, { op: 'contains', field, value: word }];
    return (await models.find(projection, { where })).map(({ id }) => id);
  };
  const [userIds, reportIds, uploadIds] = await Promise.all([
    idsOf(users, 'search'),
    idsOf(reports, 'nameKey'),
    idsOf(uploads, 'nameKey'),
  ]);
  const called = (all: Named[]): string[] =>
    all.filter(({ name }) => folded(name).includes(word)).map(({ id }) => id);
  const folders = [...state.folders.keys()].map((id) => ({ id, name: folderPath(state, id) }));
  const resourceId = [...reportIds, ...uploadIds, ...called([...folders, ...sources])];
  const groupId = called([...state.groups.values()]);
  return {
    op: 'any',
    of: [...matching({ userId: userIds, groupId, resourceId }), ...searching(word)],
  };
}

/** `execute` on a folder never allows editing, whether or not it is marked so. */
function runningOnly(wanted: boolean): Condition[] {
  if (wanted) {
    const either = matching({ runOnly: true, resourceType: 'folder' });
    return [...matching({ accessLevel: 'execute' }), { op: 'any', of: either }];
  }
  const others: Condition[] = [
    { op: 'ne', field: 'accessLevel', value: 'execute' },
    { op: 'ne', field: 'resourceType', value: 'folder' },
  ];
  return [...matching({ runOnly: false }), { op: 'any', of: others }];
}

/** A page of grants, under the present names of their reports, uploads and data sources. */
export async function findGrants(
  core: CoreWithModels,
  state: Organisation,
  {
    q,
    runOnly,
    ...fields
  }: { q?: string; runOnly?: boolean } & Record<string, Scalar | string[] | undefined>,
  page: Query,
): Promise<Found<GrantRecord>> {
  const { models } = core;
  const sources = await sourceNames(core);
  const where = [
    NOT_DELETED,
    ...matching(fields),
    ...(runOnly === undefined ? [] : runningOnly(runOnly)),
    ...(await Promise.all(wordsOf(q).map((word) => holding(models, state, sources, word)))),
  ];
  const { items, total } = await models.page(grants, { where, ...page });
  const ids = [...new Set(items.map(({ resourceId }) => resourceId))];
  const resources = (
    await Promise.all([models.get(reports, ids), models.get(uploads, ids)])
  ).flat();
  const names = new Map([
    ...resources.map(({ id, definition }) => [id, definition.name] as const),
    ...sources.map(({ id, name }) => [id, name] as const),
  ]);
  return {
    items: items.map((grant) => ({
      ...grant,
      resourceName: names.get(grant.resourceId) ?? grant.resourceName,
    })),
    total,
  };
}

export async function countLiveGrants(models: ReadModels, at: string): Promise<number> {
  const [all, expired] = await Promise.all([
    models.count(grants, [NOT_DELETED]),
    models.count(grants, [NOT_DELETED, { op: 'lte', field: 'expiresAt', value: at }]),
  ]);
  return all - expired;
}
