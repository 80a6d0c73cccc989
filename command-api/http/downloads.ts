import { Readable } from 'node:stream';
import { create as contentDisposition } from 'content-disposition';
import type { Context } from 'koa';
import { z } from 'zod';
import type { activityEvents } from '../../contracts/activity.ts';
import { type FileFormat, fileFormat } from '../../contracts/auto-mail.ts';
import type { StoredResult } from '../../contracts/executions.ts';
import { MAX_PAGE_BYTES } from '../../contracts/limits.ts';
import type { RowPage } from '../../contracts/reports.ts';
import type { RowStream } from '../../contracts/rows.ts';
import { recordActivity } from '../../core/activity.ts';
import type { PageRange } from '../../sheets/row-file/page.ts';
import { rowPageOf } from '../../core/runs/pages.ts';
import { fileExpired, openResult } from '../../core/runs/results.ts';
import { CSV_CONTENT_TYPE, toCsv, toXlsx, XLSX_CONTENT_TYPE } from '../../sheets/export/index.ts';
import { setContentRange } from './lists.ts';
import type { Request } from './route.ts';

export interface Download {
  fileName: string;
  contentType: string;
  content: Buffer | AsyncIterable<Uint8Array>;
  size?: number;
}

/** Answers with a file. If `content` fails half-way the connection is cut, so it never looks whole. */
export function fileAnswer(
  ctx: Context,
  { fileName, contentType, content, size }: Download,
): Buffer | Readable {
  ctx.set('Content-Type', contentType);
  ctx.set('Content-Disposition', contentDisposition(fileName.replace(/[\p{C}/\\]/gu, '_')));
  if (size !== undefined) ctx.length = size;
  if (Buffer.isBuffer(content)) return content;
  const stream =
    content instanceof Readable ? content : Readable.from(content, { objectMode: false });
  // In HTTP/1.0, which some proxies speak, an orderly close marks the end of a whole answer.
  if (ctx.req.httpVersion === '1.0') stream.once('error', () => ctx.socket.resetAndDestroy());
  return stream;
}

export const formatQuery = z.object({ format: fileFormat.default('csv') });

/** Streams rows as a CSV or XLSX download. `fileName` has no extension. */
export function exportAnswer(
  ctx: Context,
  rows: RowStream,
  { format, fileName, sheetName }: { format: FileFormat; fileName: string; sheetName: string },
): Buffer | Readable {
  const file =
    format === 'csv'
      ? { contentType: CSV_CONTENT_TYPE, content: toCsv(rows) }
      : { contentType: XLSX_CONTENT_TYPE, content: toXlsx(rows, { sheetName }) };
  return fileAnswer(ctx, { ...file, fileName: `${fileName}.${format}` });
}

/** How many copies of a row lie between the store and a client that does not read. */
const WIDE_ROW_COPIES = 8;

/** The result of an execution or a delivery, and how the audit trail names it. */
export interface RunResult extends Omit<z.infer<typeof activityEvents.FileDownloaded>, 'format'> {
  result: StoredResult;
}

/** Records that the caller is given a result's rows, and only then opens them. */
export async function handOut(
  { api, ctx, cause }: Pick<Request, 'api' | 'ctx' | 'cause'>,
  { result, ...about }: RunResult,
  format: FileFormat | 'rows',
): Promise<RowStream> {
  if (!(await api.files.stat(result.fileId))) throw fileExpired();
  if (result.wideRowBytes) {
    const bytes = WIDE_ROW_COPIES * result.wideRowBytes;
    await api.memory.reserve(ctx, 'maxHeldDownloadBytes', bytes);
  }
  await recordActivity(api, { type: 'FileDownloaded', data: { ...about, format } }, cause);
  return openResult(api, result);
}

export async function handOutPage(
  request: Request<unknown, unknown, { range: PageRange }>,
  run: RunResult,
): Promise<RowPage> {
  const { api, ctx, query } = request;
  const { range } = query;
  const mostBytes = Math.min(run.result.bytes, MAX_PAGE_BYTES);
  await api.memory.reserve(ctx, 'maxHeldAnswerBytes', mostBytes);
  const page = await rowPageOf(await handOut(request, run, 'rows'), range, run.result.rowCount);
  setContentRange(ctx, 'rows', range.offset, { items: page.rows, total: page.total });
  return page;
}
