import { z } from 'zod';
import { Refusal } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import { resultRow } from '../../contracts/upload-rules.ts';
import { recordActivity } from '../../core/activity.ts';
import { reportOf } from '../../core/batches/find.ts';
import type { Results } from '../../core/batches/read-results.ts';
import { withWorker } from '../../core/batches/worker/pool.ts';
import { fileExpired } from '../../core/runs/results.ts';
import type { Batch } from '../../domain/batches.ts';
import { XLSX_CONTENT_TYPE } from '../../sheets/export/index.ts';
import { fileAnswer } from '../http/downloads.ts';
import { json, range, setContentRange } from '../http/lists.ts';
import { type Request, route, type Route } from '../http/route.ts';
import { onBatch } from './guard.ts';
import { presentPage, statusOfGoodRows } from './present.ts';

/** `null` for a batch that has none, such as an interrupted one. */
async function resultsOf({ api, subject }: Request<Batch>): Promise<Results | null> {
  const { results } = await reportOf(api, subject);
  if (!results && subject.resultsFileId) throw fileExpired();
  return results;
}

function recordDownload(
  { api, subject, cause }: Request<Batch>,
  format: 'original' | 'rejected',
): Promise<void> {
  const data = {
    resourceType: 'master_upload',
    resourceId: subject.uploadId,
    resourceName: subject.uploadName,
    source: 'batch',
    sourceId: subject.id,
    format,
  } as const;
  return recordActivity(api, { type: 'FileDownloaded', data }, cause);
}

export const batchResultRoutes: Route[] = [
  route('GET /api/uploads/batches/:id/rows', {
    summary: "List what became of a batch's rows",
    allow: onBatch,
    query: z.object({
      range,
      filter: json(z.strictObject({ status: resultRow.shape.status.optional() })).optional(),
      status: resultRow.shape.status.optional(),
      sort: json(z.tuple([z.enum(['row', 'id']), z.literal('ASC')])).optional(),
    }),
    answer: listOf('results', resultRow),
    async handle(request) {
      const { ctx, query, subject: batch } = request;
      const status = query.filter?.status ?? query.status;
      const which = status === undefined ? 'all' : status === 'error' ? 'bad' : 'good';
      const results = await resultsOf(request);
      const hasRows = results && (which !== 'good' || status === statusOfGoodRows(batch));
      const items = hasRows ? await presentPage(batch, results, which, query.range) : [];
      const total = hasRows ? results.count(which) : 0;
      setContentRange(ctx, 'results', query.range.offset, { items, total });
      return { results: items, total };
    },
  }),

  route('GET /api/uploads/batches/:id/rejected', {
    summary: "Download a batch's bad rows",
    allow: onBatch,
    download: true,
    async handle(request) {
      const { api, ctx, subject: batch } = request;
      const results = batch.failed > 0 ? await resultsOf(request) : null;
      if (!results) throw new Refusal(404, 'not_found', 'This batch has no bad rows to download');
      const { target } = results.header;
      const content = await withWorker(api, 0, async (ask) => {
        for await (const piece of results.failurePieces()) await ask('addFailures', piece);
        return ask('rejected', target);
      });
      await recordDownload(request, 'rejected');
      const fileName = `${batch.fileName.replace(/\.\w+$/, '')}_rejected.xlsx`;
      return fileAnswer(ctx, { fileName, contentType: XLSX_CONTENT_TYPE, content });
    },
  }),

  route('GET /api/uploads/batches/:id/file', {
    summary: "Download a batch's original file",
    allow: onBatch,
    download: true,
    async handle(request) {
      const { api, ctx, subject } = request;
      const { fileId, fileName, bytes: size } = subject;
      if (!(await api.files.stat(fileId))) throw fileExpired();
      await recordDownload(request, 'original');
      const content = await api.files.read(fileId);
      if (!content) throw fileExpired();
      return fileAnswer(ctx, { fileName, contentType: 'application/octet-stream', content, size });
    },
  }),
];
