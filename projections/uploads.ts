import { uploadEvents } from '../contracts/uploads.ts';
import { type Upload, uploadDecider } from '../core/uploads.ts';
import { matching, NOT_DELETED } from './engine/conditions.ts';
import { folded, isOneOf, type Projection } from './engine/projection.ts';
import type { ReadModels } from './engine/read-models.ts';

/** The fields beside `Upload`'s are there to be filtered and sorted by. */
export interface UploadRecord extends Upload {
  isActive: boolean;
  restricted: boolean;
  mode: string;
  tableName: string;
  dataSourceId: string;
  nameKey: string;
  search: string;
}

function recordOf(upload: Upload): UploadRecord {
  const { name, tableName, dataSourceId, isActive, restricted, mode } = upload.definition;
  return {
    ...upload,
    isActive,
    restricted,
    mode,
    tableName,
    dataSourceId,
    nameKey: folded(name),
    search: folded(name, tableName),
  };
}

export const uploads: Projection<UploadRecord> = {
  name: 'uploads',
  version: 2,
  indexes: [
    ['deleted', 'createdAt'],
    ['deleted', 'nameKey'],
    ['tableName', 'createdAt'],
  ],
  changes(event) {
    if (!isOneOf(uploadEvents, event)) return [];
    const apply = (record: UploadRecord | undefined): UploadRecord | undefined => {
      const upload = uploadDecider.evolve(record ?? null, event);
      return upload ? recordOf(upload) : undefined;
    };
    return [{ id: event.data.uploadId, apply }];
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
