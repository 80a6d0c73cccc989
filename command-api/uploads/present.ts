import {
  mappingByTitle,
  templateName,
  type Upload as UploadAnswer,
} from '../../contracts/uploads.ts';
import { abilitiesOn, resourceOf } from '../../core/access/resources.ts';
import { shownRules } from '../../core/uploads/rules.ts';
import type { Upload } from '../../domain/uploads.ts';
import { firstOfEachTable } from '../../projections/uploads.ts';
import type { Asking } from '../http/route.ts';

type Viewer = Pick<Asking, 'api' | 'caller'>;

/** The plain path leads to a table's oldest configuration. Without read models, nobody knows which. */
function sampleFileUrl({ id, definition }: Upload, firsts: Map<string, string> | null): string {
  const path = `/samples/${encodeURIComponent(templateName(definition.tableName, 'xlsx'))}`;
  const isFirst = firsts && (firsts.get(definition.tableName) ?? id) === id;
  return isFirst ? path : `${path}?uploadId=${id}`;
}

export async function presenterFor(
  { api, caller }: Viewer,
  uploads: Upload[],
): Promise<(upload: Upload) => UploadAnswer> {
  const tables = uploads.map(({ definition }) => definition.tableName);
  const firsts = await firstOfEachTable(api.models, tables).catch(() => null);
  return (upload) => {
    const { id, definition, version, createdBy, createdAt, updatedAt } = upload;
    return {
      id,
      ...definition,
      columnMapping: mappingByTitle(definition.columns),
      validationRules: shownRules(definition.validationRules, definition.columns),
      sampleFileUrl: sampleFileUrl(upload, firsts),
      version,
      createdBy,
      createdAt,
      updatedAt,
      can: abilitiesOn(caller, resourceOf(upload)),
    };
  };
}

export async function presentUpload(viewer: Viewer, upload: Upload): Promise<UploadAnswer> {
  return (await presenterFor(viewer, [upload]))(upload);
}
