import type { Condition } from '../adapters/read-store/port.ts';
import { uploadEvents } from '../contracts/uploads.ts';
import { accessTo, grantedIds, loadUpload, resourceOf } from '../core/access/resources.ts';
import type { Caller } from '../core/auth/sessions.ts';
import { type Upload, uploadDecider } from '../domain/uploads.ts';
import { type CatalogueQuery, searchedPage } from './catalogue/lists.ts';
import type { Ranked } from './catalogue/ranking.ts';
import { among, matching, NOT_DELETED } from './engine/conditions.ts';
import { evolving, isOneOf, type Projection } from './engine/projection.ts';
import { folded } from '../contracts/search.ts';
import type { CoreWithModels, Found, ReadModels } from './engine/read-models.ts';
import { type Filed, filing } from './folders.ts';

/** The fields beside `Upload`'s are there to be filtered and sorted by. */
export interface UploadRecord extends Upload, Filed, Ranked {
  isActive: boolean;
  restricted: boolean;
  mode: string;
  tableName: string;
  dataSourceId: string;
  search: string;
}

function recordOf(upload: Upload, before: UploadRecord | undefined): UploadRecord {
  const { name, tableName, dataSourceId, isActive, restricted, mode } = upload.definition;
  return {
    ...upload,
    folderId: before?.folderId ?? null,
    isActive,
    restricted,
    mode,
    tableName,
    dataSourceId,
    nameKey: folded(name),
    summaryKey: folded(name, tableName),
    search: folded(name, tableName),
  };
}

export const uploads: Projection<UploadRecord> = {
  name: 'uploads',
  version: 4,
  indexes: [
    ['deleted', 'createdAt'],
    ['deleted', 'nameKey'],
    ['tableName', 'createdAt'],
  ],
  changes(event) {
    if (!isOneOf(uploadEvents, event)) return filing(event, ['master_upload']);
    return evolving(event.data.uploadId, uploadDecider, event, recordOf);
  },
};

/** The id of each table's oldest configuration. */
export async function firstOfEachTable(
  models: ReadModels,
  tableNames: string[],
): Promise<Map<string, string>> {
  const found = await models.find(uploads, {
    where: [NOT_DELETED, ...matching({ tableName: [...new Set(tableNames)] })],
    sort: { field: 'createdAt', direction: 'desc' },
  });
  return new Map(found.map(({ tableName, id }) => [tableName, id]));
}

/** A page of the configurations that the caller may see. */
export async function visibleUploads(
  core: CoreWithModels,
  caller: Caller,
  query: CatalogueQuery,
): Promise<Found<Upload>> {
  const where = [NOT_DELETED, ...(query.where ?? [])];
  const granted = grantedIds(caller, 'master_upload');
  if (!granted) return searchedPage(core.models, uploads, { ...query, where });

  const allowed: Condition = {
    op: 'any',
    of: [...matching({ restricted: false }), ...among('id', granted)],
  };
  const page = await searchedPage(core.models, uploads, { ...query, where: [...where, allowed] });
  // The read model may not know yet that one of them has been restricted.
  const current = await Promise.all(page.items.map(({ id }) => loadUpload(core, id)));
  const items = current.filter(
    (upload): upload is Upload =>
      upload !== null && !upload.deleted && accessTo(caller, resourceOf(upload)) !== null,
  );
  return { items, total: page.total - (page.items.length - items.length) };
}
