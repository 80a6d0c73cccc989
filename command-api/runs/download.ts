import type { Readable } from 'node:stream';
import { z } from 'zod';
import { filesOf } from '../../contracts/executions.ts';
import { documentFormat } from '../../contracts/layout.ts';
import { withLabels } from '../../core/choices/labels.ts';
import { documentOf, recentPartsOf } from '../../core/runs/document.ts';
import { openVisible } from '../../documents/columns.ts';
import type { Part } from '../../documents/document.ts';
import { fileNamesOf } from '../../documents/file-names.ts';
import { pdfOf } from '../../documents/pdf/pdf.ts';
import { workbookOf } from '../../documents/workbook.ts';
import { CSV_CONTENT_TYPE, toCsv, XLSX_CONTENT_TYPE } from '../../sheets/export/index.ts';
import { fileAnswer, untilClientLeaves } from '../http/downloads.ts';
import type { Request } from '../http/route.ts';
import { type FinishedRun, prepareToRead, recordHandOut, sectionFile } from './hand-out.ts';

/** Counts from 0. */
export const sectionNumber = z
  .string()
  .regex(/^\d{1,3}$/, 'section must be a whole number, from 0')
  .transform(Number);

export const downloadQuery = z.object({
  format: documentFormat.default('csv'),
  /** Applies to CSV. A workbook and a PDF have every section. */
  section: sectionNumber.default(0),
});

/** Answers with a run's file. `narrow` can reduce it to one recipient's rows. */
export async function downloadAnswer(
  request: Request<unknown, unknown, z.infer<typeof downloadQuery>>,
  run: FinishedRun,
  narrow: (parts: Part[]) => Promise<Part[]> | Part[] = (parts) => parts,
): Promise<Buffer | Readable> {
  const { api, ctx } = request;
  const { format, section } = request.query;
  const { definition, result } = run;
  const file = format === 'csv' ? sectionFile(run, section) : undefined;
  await prepareToRead(request, filesOf(result));
  const asked = { ...run, parameters: await withLabels(api, run.parameters, result) };
  const document = await documentOf(
    api,
    asked,
    await narrow(recentPartsOf(api, definition, result)),
  );
  const { base, csv } = await fileNamesOf(document, definition.fileName, run.usualName);

  if (format === 'pdf') {
    const options = { maxRows: api.config.limits.maxPdfRows, signal: untilClientLeaves(ctx) };
    // Made first, so that a refusal is not recorded as a download.
    const { bytes: content } = await pdfOf(document, options);
    // It may have waited long behind other documents.
    await request.authoriseAgain();
    await recordHandOut(request, run, format);
    return fileAnswer(ctx, { fileName: `${base}.pdf`, contentType: 'application/pdf', content });
  }
  await recordHandOut(request, run, format, file);
  if (format === 'xlsx') {
    const content = workbookOf(document);
    return fileAnswer(ctx, { fileName: `${base}.xlsx`, contentType: XLSX_CONTENT_TYPE, content });
  }
  const content = toCsv(await openVisible(document.parts[section] as Part), definition.csv);
  return fileAnswer(ctx, {
    fileName: `${csv[section]}.csv`,
    contentType: CSV_CONTENT_TYPE,
    content,
  });
}
