import { may } from '../../contracts/access.ts';
import { batch, batchOptions, batchStatus, batchSummary } from '../../contracts/batches.ts';
import { instantInput, listOf } from '../../contracts/fields.ts';
import { uploadMode } from '../../contracts/upload-rules.ts';
import { dryRun } from '../../core/batches/dry-run.ts';
import { reportOf } from '../../core/batches/find.ts';
import { loadBatch } from '../../core/batches/load-batch.ts';
import { sha256Of } from '../../core/batches/plan.ts';
import { causedBy, noteWritten } from '../../core/journal/cause.ts';
import { batches, loadedBefore } from '../../projections/batches.ts';
import { between, matching, searching } from '../../projections/engine/conditions.ts';
import { causeOf } from '../http/dispatch.ts';
import { onUpload, signedIn } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, oneOrMany, sortsBy } from '../http/lists.ts';
import { sheetForm } from '../http/multipart.ts';
import { route, type Route } from '../http/route.ts';
import { onBatch } from './guard.ts';
import { cutOffAnswer, presentBatch, presentSummary } from './present.ts';

const SORTS = [
  'startedAt',
  'finishedAt',
  'status',
  'fileName',
  'uploadName',
  'uploadId',
  'tableName',
  'uploadedBy',
  'total',
  'successful',
  'failed',
];

export const batchRoutes: Route[] = [
  route('POST /api/uploads/:id/batches', {
    summary: 'Upload a file',
    allow: onUpload('execute'),
    ...sheetForm(batchOptions),
    status: 201,
    answer: batch,
    async handle({ api, ctx, subject: upload, body, cause: outer, authoriseAgain }) {
      const { file, ...options } = body;
      const sha256 = sha256Of(file.bytes);
      const request = {
        upload,
        file,
        options,
        warnings: await loadedBefore(api, upload.id, sha256),
        authoriseAgain,
      };
      if (options.dryRun)
        return presentBatch(await dryRun(api, { ...request, cause: causedBy(outer.actor) }));

      // A repeat is the same command even if the file was checked again in between.
      const command = { ...options, confirm: undefined, fileName: file.name, sha256 };
      const cause = causeOf(api, ctx, outer.actor, command);
      const report = await loadBatch(api, { ...request, cause });
      noteWritten(outer, cause.written);
      const answer = await presentBatch(report);
      if (report.lostWorker) throw cutOffAnswer(answer);
      return answer;
    },
  }),

  route('GET /api/uploads/batches', {
    summary: 'List batches: your own, or all for an admin',
    allow: signedIn,
    query: listQuery({
      filter: {
        uploadId: oneOrMany(filterText),
        status: oneOrMany(batchStatus),
        mode: oneOrMany(uploadMode),
        tableName: filterText,
        fileName: filterText,
        uploadedBy: filterText,
        sha256: filterText,
        from: instantInput,
        to: instantInput,
      },
      sorts: sortsBy(...SORTS),
      newestFirst: true,
    }),
    answer: listOf('batches', batchSummary),
    async handle(request) {
      const { api, caller, query } = request;
      const { q, from, to, ...fields } = query.filter;
      const userId = may(caller.account, 'seeOthersWork') ? undefined : caller.account.id;
      const where = [
        ...matching({ ...fields, userId }),
        ...between('startedAt', from, to),
        ...searching(q),
      ];
      const { items, total } = await api.models.page(batches, { where, ...query.page });
      return listAnswer(request, 'batches', { items: items.map(presentSummary), total });
    },
  }),

  route('GET /api/uploads/batches/:id', {
    summary: 'Read a batch',
    allow: onBatch,
    answer: batch,
    handle: async ({ api, subject }) => presentBatch(await reportOf(api, subject)),
  }),
];
