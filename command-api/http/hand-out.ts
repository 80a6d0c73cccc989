import type { z } from 'zod';
import type { activityEvents } from '../../contracts/activity.ts';
import type { FileFormat } from '../../contracts/auto-mail.ts';
import type { StoredResult } from '../../contracts/executions.ts';
import { MAX_PAGE_BYTES } from '../../contracts/limits.ts';
import type { RowPage } from '../../contracts/reports.ts';
import type { RowStream } from '../../contracts/rows.ts';
import { recordActivity } from '../../core/activity.ts';
import { rowPageOf } from '../../core/runs/pages.ts';
import { fileExpired, openResult } from '../../core/runs/results.ts';
import type { PageRange } from '../../sheets/row-file/index.ts';
import { setContentRange } from './lists.ts';
import type { Request } from './route.ts';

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
