import { administrationMessages } from '../../contracts/administration.ts';
import { type Backup, backup } from '../../contracts/backups.ts';
import { listOf } from '../../contracts/fields.ts';
import {
  deleteBackup,
  existingBackup,
  inFileStore,
  openBackup,
  takeBackup,
} from '../../core/backups/commands.ts';
import type { TakenBackup } from '../../domain/backups.ts';
import { backups } from '../../projections/backups.ts';
import { matching, NOT_DELETED, searching } from '../../projections/engine/conditions.ts';
import type { Api } from '../api.ts';
import { fileAnswer } from '../http/downloads.ts';
import { requires } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, sortsBy } from '../http/lists.ts';
import { exposed } from '../http/present.ts';
import { route, type Route } from '../http/route.ts';

const allow = requires('administer', administrationMessages.denied);

/** A restore brings the records of earlier backups along, but not their archives. */
async function present({ files }: Api, taken: TakenBackup): Promise<Backup> {
  const isKept = taken.fileId !== null && (await files.stat(taken.fileId)) !== null;
  const downloadUrl = isKept ? `/api/admin/backups/${taken.id}/download` : null;
  return exposed(backup, { ...taken, downloadUrl });
}

export const backupRoutes: Route[] = [
  route('POST /api/admin/backup', {
    summary: 'Take a backup, and keep it in the file store',
    allow,
    status: 201,
    answer: backup,
    handle: async ({ api, cause }) => present(api, await takeBackup(api, inFileStore(api), cause)),
  }),

  route('GET /api/admin/backups', {
    summary: 'List backups',
    allow,
    query: listQuery({
      filter: { createdBy: filterText },
      sorts: sortsBy('createdAt', 'createdBy', 'bytes', 'events'),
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

  route('GET /api/admin/backups/:id', {
    summary: 'Read a backup',
    allow,
    answer: backup,
    handle: async ({ api, id }) => present(api, await existingBackup(api, id)),
  }),

  route('GET /api/admin/backups/:id/download', {
    summary: 'Download a backup',
    allow,
    download: true,
    async handle({ api, ctx, id, cause }) {
      const taken = await existingBackup(api, id);
      const content = await openBackup(api, taken, cause);
      const fileName = `almanac-backup-${taken.createdAt.replace(/[-:]|\.\d+/g, '')}.tar.gz`;
      return fileAnswer(ctx, {
        fileName,
        contentType: 'application/gzip',
        content,
        size: taken.bytes,
      });
    },
  }),

  route('DELETE /api/admin/backups/:id', {
    summary: 'Delete a backup',
    allow,
    answer: backup,
    handle: async ({ api, id, cause }) =>
      present(api, await deleteBackup(api, await existingBackup(api, id), cause)),
  }),
];
