import type { z } from 'zod';
import type { activityEvents } from '../../contracts/activity.ts';
import type { FileFormat } from '../../contracts/auto-mail.ts';
import type { StoredResult } from '../../contracts/executions.ts';
import type { RowPage } from '../../contracts/reports.ts';
import type { RowStream } from '../../contracts/rows.ts';
import { recordActivity } from '../../core/activity.ts';
import { fileExpired, openResult } from '../../core/runs/results.ts';
import type { PageRange } from '../../sheets/row-file/index.ts';
import { setContentRange } from './lists.ts';
import { rowPageOf } from './results.ts';
import type { Request } from './route.ts';

/** The result of an execution or a delivery, and how the audit trail names it. */
export interface RunResult extends Omit<z.infer<typeof activityEvents.FileDownloaded>, 'format'> {
  result: StoredResult;
}

/** Records that the caller is given a result's rows, and only then opens them. */
export async function handOut(
  { api, cause }: Pick<Request, 'api' | 'cause'>,
  { result, ...about }: RunResult,
  format: FileFormat | 'rows',
): Promise<RowStream> {
  if (!(await api.files.stat(result.fileId))) throw fileExpired();
  await recordActivity(api, { type: 'FileDownloaded', data: { ...about, format } }, cause);
  return openResult(api, result);
}

export async function handOutPage(
  request: Request<unknown, unknown, { range: PageRange }>,
  run: RunResult,
): Promise<RowPage> {
  const { range } = request.query;
  const page = await rowPageOf(await handOut(request, run, 'rows'), range, run.result.rowCount);
  setContentRange(request.ctx, 'rows', range.offset, { items: page.rows, total: page.total });
  return page;
}
