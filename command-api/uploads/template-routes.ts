import type { Readable } from 'node:stream';
import { z } from 'zod';
import { readOptions } from '../../contracts/batches.ts';
import { notFound } from '../../contracts/errors.ts';
import { proposal } from '../../contracts/upload-rules.ts';
import { templateFormat, type TemplateFormat, templateName } from '../../contracts/uploads.ts';
import { targetOf } from '../../core/batches/plan.ts';
import { withWorker } from '../../core/batches/worker/pool.ts';
import type { Upload } from '../../domain/uploads.ts';
import { firstOfEachTable } from '../../projections/uploads.ts';
import { CSV_CONTENT_TYPE, XLSX_CONTENT_TYPE } from '../../sheets/export/index.ts';
import { csvTemplate } from '../../sheets/templates/csv-template.ts';
import { fileAnswer } from '../http/downloads.ts';
import { onUpload, requires, signedIn } from '../http/guards.ts';
import { sheetForm } from '../http/multipart.ts';
import { type Request, route, type Route } from '../http/route.ts';

const SAMPLE_NAME = /^(.+)_template\.(csv|xlsx)$/;

async function templateAnswer(
  { api, ctx }: Request,
  { definition }: Upload,
  format: TemplateFormat,
): Promise<Buffer | Readable> {
  const fileName = templateName(definition.tableName, format);
  if (format === 'csv') {
    const content = csvTemplate(definition.columns);
    return fileAnswer(ctx, { fileName, contentType: CSV_CONTENT_TYPE, content });
  }
  const target = await targetOf(api, definition);
  const content = await withWorker(api, 0, (ask) => ask('template', target));
  return fileAnswer(ctx, { fileName, contentType: XLSX_CONTENT_TYPE, content });
}

export const templateRoutes: Route[] = [
  route('GET /api/uploads/:id/template', {
    summary: 'Download an upload template',
    allow: onUpload('read'),
    query: z.object({ format: templateFormat.default('xlsx') }),
    download: true,
    handle: (request) => templateAnswer(request, request.subject, request.query.format),
  }),

  route('GET /samples/:id', {
    summary: 'Download the template that a sampleFileUrl names',
    allow: { ...signedIn, who: onUpload('read').who },
    query: z.object({ uploadId: z.string().optional() }),
    download: true,
    async handle(request) {
      const { api, query } = request;
      const [, table, format] = SAMPLE_NAME.exec(request.id) ?? [];
      if (!table) throw notFound('Template');
      const id = query.uploadId ?? (await firstOfEachTable(api.models, [table])).get(table) ?? '';
      const upload = await onUpload('read').check({ ...request, id });
      if (upload.definition.tableName !== table) throw notFound('Template');
      return templateAnswer(request, upload, templateFormat.parse(format));
    },
  }),

  route('POST /api/uploads/proposal', {
    summary: 'Propose a mapping from a sample file',
    allow: requires('configureUploads'),
    ...sheetForm(readOptions),
    ignoresIdempotencyKey: true,
    answer: proposal,
    async handle({ api, body: { file, ...options } }) {
      const sample = { bytes: file.bytes, fileName: file.name, options, limits: api.config.limits };
      return withWorker(api, file.bytes.length, (ask) => ask('propose', sample));
    },
  }),
];
