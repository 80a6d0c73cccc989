// Previews of a query, and of a whole report that is being edited.
import { z } from 'zod';
import { maxRangeDaysInput, rangeFields } from './date-range.ts';
import { queryInput } from './layout.ts';
import { MAX_KEY_LENGTH } from './limits.ts';
import { asUserIdInput } from './own-rows.ts';
import { parametersInput, parameterValues } from './parameters.ts';
import { reportKind, rowPage } from './reports.ts';
import { timeZone } from './time-zones.ts';
import { sectionView } from './views.ts';

export const previewRequest = z.object({
  query: queryInput,
  reportId: z.string().max(100).optional(),
  dataSourceId: z.string().max(100).optional(),
  timeZone: timeZone.optional(),
  ...rangeFields,
  /** As the editor has it now. Without it, the report's. */
  maxRangeDays: maxRangeDaysInput.optional(),
  parameters: parameterValues.default({}),
  /** The parameters as the editor has them now. Without it, the report's, or typed by their values. */
  declared: parametersInput.optional(),
  asUserId: asUserIdInput,
});

/** A failed preview is a 400 whose `details.position` is the error's offset in the query, from 0. */
export const preview = rowPage.extend({ truncated: z.boolean() });
export type Preview = z.infer<typeof preview>;

/**
 * Shows a report that is being edited as its readers would get it. Its queries run once for each
 * `runKey` and their rows are kept for a few minutes, so that a change of layout costs no query.
 */
export const documentPreviewRequest = z.object({
  kind: reportKind,
  reportId: z.string().max(100).optional(),
  /** As a POST would send it. Only what the preview shows is needed, and checked. */
  report: z.looseObject({}),
  view: z.enum(['screen', 'mail', 'pdf']),
  runKey: z.string().max(100),
  /** The last full month, when left out. */
  ...rangeFields,
  parameters: parameterValues.default({}),
  asUserId: asUserIdInput,
  /** Of a report that is split: whose mail or PDF, by address or key. By default, the first. */
  recipient: z.string().max(MAX_KEY_LENGTH).optional(),
});

/** A failed query is a 400 with `details.section`, from 0, and `details.position`. */
export const documentPreview = z.object({
  startDate: z.string(),
  endDate: z.string(),
  /** For `screen`: each section, with its first 100 rows. */
  sections: z.array(sectionView).nullable(),
  /** The HTML has its pictures as data URLs. `attachments` are file names. */
  mail: z
    .object({
      subject: z.string(),
      html: z.string(),
      text: z.string(),
      attachments: z.array(z.string()),
    })
    .nullable(),
  /** The first pages as pictures, in data URLs. */
  pdf: z.object({ pages: z.array(z.string()), pageCount: z.number().int() }).nullable(),
  /** What is not told by a section's own warnings, such as a character that the PDF has no font for. */
  warnings: z.array(z.string()),
});
export type DocumentPreview = z.infer<typeof documentPreview>;
