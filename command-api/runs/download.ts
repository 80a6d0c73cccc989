import type { Readable } from 'node:stream';
import { z } from 'zod';
import { filesOf } from '../../contracts/executions.ts';
import { documentFormat } from '../../contracts/layout.ts';
import { withLabels } from '../../core/choices/labels.ts';
import { arrangerFor, type Reading } from '../../core/grid/sections.ts';
import { documentOf, recentPartsOf } from '../../core/runs/document.ts';
import { openVisible } from '../../documents/columns.ts';
import type { Part } from '../../documents/document.ts';
import { fileNamesOf } from '../../documents/file-names.ts';
import { arrangedPart, rowsShown } from '../../documents/grid/parts.ts';
import { isFiltered } from '../../documents/grid/plan.ts';
import { pdfOf } from '../../documents/pdf/pdf.ts';
import { workbookOf } from '../../documents/workbook.ts';
import { CSV_CONTENT_TYPE, toCsv, XLSX_CONTENT_TYPE } from '../../sheets/export/index.ts';
import { fileAnswer, untilClientLeaves } from '../http/downloads.ts';
import { DOWNLOAD_BYTES } from '../http/memory.ts';
import type { Request } from '../http/route.ts';
import { arrangeFor, gridQuery } from './grid.ts';
import {
  checkNotExpired,
  type FinishedRun,
  prepareToRead,
  recordDownload,
  sectionFile,
} from './hand-out.ts';

/** Counts from 0. */
export const sectionNumber = z
  .string()
  .regex(/^\d{1,3}$/, 'section must be a whole number, from 0')
  .transform(Number);

export const downloadQuery = z.object({
  format: documentFormat.default('csv'),
  /** A workbook and a PDF have every section, unless there is a sort or a filter. */
  section: sectionNumber.default(0),
  ...gridQuery,
});

type DownloadRequest = Request<unknown, unknown, z.infer<typeof downloadQuery>>;

/** One recipient's rows of a run. */
export interface Share {
  owner: string;
  of(parts: Part[]): Part[];
}

async function sortedAndFiltered(
  request: DownloadRequest,
  rows: Pick<Reading, 'part' | 'file' | 'owner'>,
): Promise<Part> {
  const { api, ctx, query } = request;
  const addsSums = query.format === 'pdf';
  if (!query.sort && !isFiltered(query) && !addsSums) return rows.part;
  const arrange = query.format === 'csv' ? rowsShown : arrangedPart;
  // A download that waits for its rows takes no room from those under way.
  api.memory.count(ctx, 'maxHeldDownloadBytes', 0);
  const arranged = await arrangeFor(request, rows, (reading) =>
    arrange(rows.part, query, arrangerFor(api, reading)),
  );
  await api.memory.reserve(ctx, 'maxHeldDownloadBytes', DOWNLOAD_BYTES);
  await prepareToRead(request, [rows.file]);
  return arranged;
}

/** Answers with a run's file, or with a share of it. */
export async function downloadAnswer(
  request: DownloadRequest,
  run: FinishedRun,
  share?: Share,
): Promise<Buffer | Readable> {
  const { api, ctx } = request;
  const { format, section, sort, filter } = request.query;
  const { definition, result } = run;
  const file = format === 'csv' || sort || filter ? sectionFile(run, section) : undefined;
  await checkNotExpired(request, filesOf(result));
  await prepareToRead(request, filesOf(result));
  const asked = { ...run, parameters: await withLabels(api, run.parameters, result) };
  const all = recentPartsOf(api, definition, result);
  const whole = await documentOf(api, asked, share ? share.of(all) : all);
  const { base, csv } = await fileNamesOf(whole, definition.fileName, run.usualName);
  const rows = file && { part: whole.parts[section] as Part, file, owner: share?.owner };
  const document = rows ? { ...whole, parts: [await sortedAndFiltered(request, rows)] } : whole;
  const given = { format, file, filtered: isFiltered(request.query) };
  // A part must not pass for the whole, and a CSV file has no other place to say so.
  const name = (file ? csv[section] : base) + (given.filtered ? '_filtered' : '');

  if (format === 'pdf') {
    const options = { maxRows: api.config.limits.maxPdfRows, signal: untilClientLeaves(ctx) };
    // Made first, so that a refusal is not recorded as a download.
    const { bytes: content } = await pdfOf(document, options);
    // It may have waited long behind other documents.
    await request.authoriseAgain();
    await recordDownload(request, run, given);
    return fileAnswer(ctx, { fileName: `${name}.pdf`, contentType: 'application/pdf', content });
  }
  await recordDownload(request, run, given);
  if (format === 'xlsx') {
    const content = workbookOf(document);
    return fileAnswer(ctx, { fileName: `${name}.xlsx`, contentType: XLSX_CONTENT_TYPE, content });
  }
  const content = toCsv(await openVisible(document.parts[0] as Part), definition.csv);
  return fileAnswer(ctx, {
    fileName: `${name}.csv`,
    contentType: CSV_CONTENT_TYPE,
    content,
  });
}
