import { type Backup, backup } from '../../contracts/backups.ts';
import { notFound, Refusal } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import {
  inFileStore,
  loadBackup,
  recordOnBackup,
  takeBackup,
  type TakenBackup,
} from '../../core/backups/backups.ts';
import { backups } from '../../projections/backups.ts';
import { matching, NOT_DELETED, searching } from '../../projections/engine/conditions.ts';
import { allow } from '../administration/guard.ts';
import type { Api } from '../api.ts';
import { fileAnswer } from '../http/files.ts';
import { filterText, listAnswer, listQuery } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';

/** A restore brings the records of earlier backups along, but not their archives. */
async function present({ files }: Api, taken: TakenBackup): Promise<Backup> {
  const { id, fileId, createdAt, createdBy, bytes, sha256, events, includesWarehouse } = taken;
  const isKept = fileId !== null && (await files.stat(fileId)) !== null;
  const downloadUrl = isKept ? `/api/admin/backups/${id}/download` : null;
  return { id, createdAt, createdBy, bytes, sha256, events, includesWarehouse, downloadUrl };
}

async function existing(api: Api, id: string): Promise<TakenBackup> {
  const taken = await loadBackup(api, id);
  if (!taken || taken.deleted) throw notFound('Backup');
  return taken;
}

export const backupRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/api/admin/backup',
    summary: 'Take a backup, and keep it in the file store',
    allow,
    status: 201,
    answer: backup,
    handle: async ({ api, cause }) => present(api, await takeBackup(api, inFileStore(api), cause)),
  }),

  route({
    method: 'GET',
    path: '/api/admin/backups',
    summary: 'List backups',
    allow,
    query: listQuery({
      filter: { createdBy: filterText },
      sorts: { createdAt: 'createdAt', createdBy: 'createdBy', bytes: 'bytes', events: 'events' },
      newestFirst: true,
    }),
    answer: listOf('backups', backup),
    async handle(request) {
      const { api, query } = request;
      const { q, ...fields } = query.filter;
      const where = [NOT_DELETED, ...matching(fields), ...searching(q)];
      const { items, total } = await api.models.page(backups, { where, ...query.page });
      const presented = await Promise.all(items.map((taken) => present(api, taken)));
      return listAnswer(request, 'backups', { items: presented, total });
    },
  }),

  route({
    method: 'GET',
    path: '/api/admin/backups/:id',
    summary: 'Read a backup',
    allow,
    answer: backup,
    handle: async ({ api, id }) => present(api, await existing(api, id)),
  }),

  route({
    method: 'GET',
    path: '/api/admin/backups/:id/download',
    summary: 'Download a backup',
    allow,
    download: true,
    async handle({ api, ctx, id, cause }) {
      const { fileId, createdAt, bytes } = await existing(api, id);
      const absent = new Refusal(404, 'file_expired', 'This backup is not kept on this server');
      if (!fileId || !(await api.files.stat(fileId))) throw absent;
      await recordOnBackup(api, { type: 'BackupDownloaded', data: { backupId: id } }, cause);
      const content = await api.files.read(fileId);
      if (!content) throw absent;
      const fileName = `almanac-backup-${createdAt.replace(/[-:]|\.\d+/g, '')}.tar.gz`;
      return fileAnswer(ctx, { fileName, contentType: 'application/gzip', content, size: bytes });
    },
  }),

  route({
    method: 'DELETE',
    path: '/api/admin/backups/:id',
    summary: 'Delete a backup',
    allow,
    answer: backup,
    async handle({ api, id, cause }) {
      const { fileId } = await existing(api, id);
      // The file goes first, so that a failure leaves a record by which to try again.
      if (fileId) await api.files.delete(fileId);
      const event = { type: 'BackupDeleted', data: { backupId: id } } as const;
      return present(api, await recordOnBackup(api, event, cause));
    },
  }),
];
