import { z } from 'zod';
import { listOf } from '../../contracts/fields.ts';
import { folderIdInput } from '../../contracts/folders.ts';
import { withReason } from '../../contracts/grants.ts';
import { uploadMode } from '../../contracts/upload-rules.ts';
import {
  mappingByTitle,
  newUpload,
  templateName,
  upload as uploadAnswer,
  type Upload as UploadAnswer,
  upload,
  uploadEdit,
  uploadInput,
} from '../../contracts/uploads.ts';
import { abilitiesOn, resourceOf } from '../../core/access/resources.ts';
import { withPresentAccess } from '../../core/auth/sessions.ts';
import { favouritesOf } from '../../core/favourites/stream.ts';
import { createUpload, deleteUpload, editUpload } from '../../core/uploads/commands.ts';
import { shownRules } from '../../core/uploads/rules.ts';
import { folderOf } from '../../domain/organisation.ts';
import type { Upload } from '../../domain/uploads.ts';
import { byFavourite } from '../../projections/catalogue/lists.ts';
import { matching } from '../../projections/engine/conditions.ts';
import { firstOfEachTable, visibleUploads } from '../../projections/uploads.ts';
import { onUpload, requires, signedIn } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, oneOrMany, sortsBy } from '../http/lists.ts';
import { exposed } from '../http/present.ts';
import { type Asking, type Guard, route, type Route } from '../http/route.ts';

type Viewer = Pick<Asking, 'api' | 'caller'>;

/** The plain path leads to a table's oldest configuration. Without read models, nobody knows which. */
function sampleFileUrl({ id, definition }: Upload, firsts: Map<string, string> | null): string {
  const path = `/samples/${encodeURIComponent(templateName(definition.tableName, 'xlsx'))}`;
  const isFirst = firsts && (firsts.get(definition.tableName) ?? id) === id;
  return isFirst ? path : `${path}?uploadId=${id}`;
}

async function presenterFor(
  { api, caller }: Viewer,
  uploads: Upload[],
): Promise<(upload: Upload) => UploadAnswer> {
  const tables = uploads.map(({ definition }) => definition.tableName);
  const firsts = await firstOfEachTable(api.models, tables).catch(() => null);
  const favourites = await favouritesOf(api, caller);
  return (upload) => {
    const { columns, validationRules } = upload.definition;
    return exposed(uploadAnswer, {
      ...upload,
      ...upload.definition,
      folderId: folderOf(caller.access, upload.id),
      columnMapping: mappingByTitle(columns),
      validationRules: shownRules(validationRules, columns),
      sampleFileUrl: sampleFileUrl(upload, firsts),
      can: abilitiesOn(caller, resourceOf(upload)),
      favourite: favourites.has(upload.id),
    });
  };
}

async function presentUpload(viewer: Viewer, upload: Upload): Promise<UploadAnswer> {
  return (await presenterFor(viewer, [upload]))(upload);
}

/** The command may have moved it. */
async function presentSaved({ api, caller }: Viewer, upload: Upload): Promise<UploadAnswer> {
  return presentUpload({ api, caller: await withPresentAccess(api, caller) }, upload);
}

/** Whoever cannot see a configuration is not told that it exists. */
const adminsOnUpload: Guard<void> = {
  who: requires('configureUploads').who,
  async check(asking) {
    await onUpload('read').check(asking);
    await requires('configureUploads').check(asking);
  },
};

export const uploadRoutes: Route[] = [
  route('GET /api/uploads', {
    summary: 'List upload configurations',
    allow: signedIn,
    query: listQuery({
      filter: {
        isActive: z.boolean(),
        restricted: z.boolean(),
        mode: oneOrMany(uploadMode),
        tableName: oneOrMany(filterText),
        dataSourceId: oneOrMany(filterText),
        createdBy: filterText,
        folderId: folderIdInput,
        favourite: z.boolean(),
      },
      sorts: {
        ...sortsBy(
          'createdAt',
          'updatedAt',
          'tableName',
          'mode',
          'isActive',
          'restricted',
          'createdBy',
        ),
        name: 'nameKey',
      },
    }),
    answer: listOf('uploads', upload),
    async handle(request) {
      const { api, caller, query } = request;
      const { q, favourite, ...fields } = query.filter;
      const { items, total } = await visibleUploads(api, caller, {
        ...query.page,
        isSortChosen: query.isSortChosen,
        where: [...matching(fields), ...(await byFavourite(api, caller, favourite))],
        q,
      });
      const present = await presenterFor(request, items);
      return listAnswer(request, 'uploads', { items: items.map(present), total });
    },
  }),

  route('POST /api/uploads', {
    summary: 'Create an upload configuration',
    allow: requires('configureUploads'),
    body: newUpload,
    status: 201,
    answer: upload,
    async handle(request) {
      const { api, body, cause } = request;
      return presentSaved(request, await createUpload(api, body, cause));
    },
  }),

  route('GET /api/uploads/:id', {
    summary: 'Read an upload configuration',
    allow: onUpload('read'),
    answer: upload,
    handle: (request) => presentUpload(request, request.subject),
  }),

  route('PUT /api/uploads/:id', {
    summary: 'Change an upload configuration',
    allow: adminsOnUpload,
    body: uploadEdit,
    documentedBody: uploadInput.partial().extend(uploadEdit.shape),
    answer: upload,
    async handle(request) {
      const { api, caller, id, body, cause } = request;
      return presentSaved(request, await editUpload(api, caller, id, body, cause));
    },
  }),

  route('DELETE /api/uploads/:id', {
    summary: 'Delete an upload configuration',
    allow: adminsOnUpload,
    query: withReason,
    body: withReason,
    answer: upload,
    async handle(request) {
      const { api, id, query, body, cause } = request;
      return presentUpload(
        request,
        await deleteUpload(api, id, body.reason ?? query.reason, cause),
      );
    },
  }),
];
