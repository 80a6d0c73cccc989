import { z } from 'zod';
import { listOf } from '../../contracts/fields.ts';
import { withReason } from '../../contracts/grants.ts';
import { uploadMode } from '../../contracts/upload-rules.ts';
import { upload, uploadEdit, uploadInput } from '../../contracts/uploads.ts';
import { createUpload, deleteUpload, editUpload } from '../../core/uploads/commands.ts';
import { matching, searching } from '../../projections/engine/conditions.ts';
import { visibleUploads } from '../../projections/uploads.ts';
import { onUpload, requires, signedIn } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, oneOrMany } from '../http/lists.ts';
import { type Guard, route, type Route } from '../http/route.ts';
import { presenterFor, presentUpload } from './present.ts';

/** Whoever cannot see a configuration is not told that it exists. */
const adminsOnUpload: Guard<void> = {
  who: requires('configureUploads').who,
  async check(asking) {
    await onUpload('read').check(asking);
    await requires('configureUploads').check(asking);
  },
};

export const uploadRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/uploads',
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
      },
      sorts: {
        createdAt: 'createdAt',
        updatedAt: 'updatedAt',
        name: 'nameKey',
        tableName: 'tableName',
        mode: 'mode',
        isActive: 'isActive',
        restricted: 'restricted',
        createdBy: 'createdBy',
      },
    }),
    answer: listOf('uploads', upload),
    async handle(request) {
      const { q, ...fields } = request.query.filter;
      const where = [...matching(fields), ...searching(q)];
      const { items, total } = await visibleUploads(request.api, request.caller, {
        where,
        ...request.query.page,
      });
      const present = await presenterFor(request, items);
      return listAnswer(request, 'uploads', { items: items.map(present), total });
    },
  }),

  route({
    method: 'POST',
    path: '/api/uploads',
    summary: 'Create an upload configuration',
    allow: requires('configureUploads'),
    body: uploadInput,
    status: 201,
    answer: upload,
    async handle(request) {
      const { api, body, cause } = request;
      return presentUpload(request, await createUpload(api, body, cause));
    },
  }),

  route({
    method: 'GET',
    path: '/api/uploads/:id',
    summary: 'Read an upload configuration',
    allow: onUpload('read'),
    answer: upload,
    handle: (request) => presentUpload(request, request.subject),
  }),

  route({
    method: 'PUT',
    path: '/api/uploads/:id',
    summary: 'Change an upload configuration',
    allow: adminsOnUpload,
    body: uploadEdit,
    documentedBody: uploadInput.partial().extend(uploadEdit.shape),
    answer: upload,
    async handle(request) {
      const { api, id, body, cause } = request;
      return presentUpload(request, await editUpload(api, id, body, cause));
    },
  }),

  route({
    method: 'DELETE',
    path: '/api/uploads/:id',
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
