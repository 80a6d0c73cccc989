import { uploadEvents } from '../contracts/uploads.ts';
import { type Upload, uploadDecider } from '../core/uploads.ts';
import { folded, isOneOf, type Projection } from './engine/projection.ts';

/** The fields beside `Upload`'s are there to be filtered and sorted by. */
export interface UploadRecord extends Upload {
  isActive: boolean;
  restricted: boolean;
  tableName: string;
  dataSourceId: string;
  nameKey: string;
  search: string;
}

function recordOf(upload: Upload): UploadRecord {
  const { name, tableName, dataSourceId, isActive, restricted } = upload.definition;
  return {
    ...upload,
    isActive,
    restricted,
    tableName,
    dataSourceId,
    nameKey: folded(name),
    search: folded(name, tableName),
  };
}

export const uploads: Projection<UploadRecord> = {
  name: 'uploads',
  version: 1,
  indexes: [
    ['deleted', 'createdAt'],
    ['deleted', 'nameKey'],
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
