import type { z } from 'zod';
import type { activityEvents } from '../../contracts/activity.ts';
import { invalid } from '../../contracts/errors.ts';
import { filesOf, type StoredResult, type StoredRows } from '../../contracts/executions.ts';
import type { DocumentFormat } from '../../contracts/layout.ts';
import { recordActivity } from '../../core/activity.ts';
import { recordViewing } from '../../core/grid/viewings.ts';
import type { Asked } from '../../core/runs/document.ts';
import { fileExpired } from '../../core/runs/results.ts';
import type { Request } from '../http/route.ts';

/** How many copies of a row lie between the store and a client that does not read. */
const WIDE_ROW_COPIES = 8;

/** An execution or a delivery that has a result. */
export interface FinishedRun extends Asked {
  result: StoredResult;
  /** How the audit trail names it. */
  about: Omit<z.infer<typeof activityEvents.FileDownloaded>, 'format' | 'section' | 'filtered'>;
  /** Of its files, unless the report has a `fileName`. */
  usualName: string;
}

export function sectionFile({ result }: FinishedRun, section: number): StoredRows {
  const files = filesOf(result);
  const file = files[section];
  if (file) return file;
  throw invalid({ section: `section must be from 0 to ${files.length - 1} for this result` });
}

export async function checkNotExpired(
  { api }: Pick<Request, 'api'>,
  files: StoredRows[],
): Promise<void> {
  for (const { fileId } of files) if (!(await api.files.stat(fileId))) throw fileExpired();
}

/** Waits until there is room to read these rows. */
export async function prepareToRead(
  { api, ctx }: Pick<Request, 'api' | 'ctx'>,
  files: StoredRows[],
): Promise<void> {
  const widest = Math.max(...files.map(({ wideRowBytes = 0 }) => wideRowBytes));
  if (widest > 0) await api.memory.reserve(ctx, 'maxHeldDownloadBytes', WIDE_ROW_COPIES * widest);
}

function handOutData(
  { about, result }: FinishedRun,
  format: DocumentFormat | 'rows',
  file?: StoredRows,
): z.infer<typeof activityEvents.FileDownloaded> {
  const section = result.further && file?.title;
  return { ...about, format, ...(section && { section }) };
}

/** It must be on record before the caller is given any row. Without `file`, they get every section. */
export function recordDownload(
  { api, cause }: Pick<Request, 'api' | 'cause'>,
  run: FinishedRun,
  { format, file, filtered }: { format: DocumentFormat; file?: StoredRows; filtered: boolean },
): Promise<void> {
  const data = { ...handOutData(run, format, file), ...(filtered && { filtered }) };
  return recordActivity(api, { type: 'FileDownloaded', data }, cause);
}

/** The same for rows on screen. */
export function recordPage(
  { api, cause }: Pick<Request, 'api' | 'cause'>,
  run: FinishedRun,
  file: StoredRows,
): Promise<void> {
  const data = handOutData(run, 'rows', file);
  return recordViewing(api, file.fileId, { type: 'FileDownloaded', data }, cause);
}
