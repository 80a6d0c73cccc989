import { z } from 'zod';
import { rangeFields } from './date-range.ts';
import type { EventOf } from './envelope.ts';
import { instant, isoDate, version } from './fields.ts';
import { asUserIdInput, seenAs } from './own-rows.ts';
import { parameterLabels, resolvedParameters, resolvedValue } from './parameter-values.ts';
import { parameterValues } from './parameters.ts';
import { storedSection } from './views.ts';

export const executionMessages = { failed: 'Query execution failed' };

/** One query's rows in a row file. Its SHA-256 is the evidence of what the query gave. */
const storedRows = z.object({
  fileId: z.string(),
  sha256: z.string(),
  bytes: z.number().int(),
  rowCount: z.number().int(),
  /** About the size of its widest row, if that is over 1 MB. A reader holds a row whole. */
  wideRowBytes: z.number().int().optional(),
  /** The section's name. Without one, it is the report's. */
  title: z.string().optional(),
});
export type StoredRows = z.infer<typeof storedRows>;

/** What a run gave: the first section's rows, those of any further ones, and the warnings of all. */
export const storedResult = storedRows.extend({
  warnings: z.array(z.string()),
  further: z.array(storedRows).optional(),
  /** The labels of the values that were chosen from a query. They are data, so they are in a file. */
  labelsFileId: z.string().optional(),
});
export type StoredResult = z.infer<typeof storedResult>;

/** The rows of each section, in order. */
export function filesOf(result: StoredResult): StoredRows[] {
  return [result, ...(result.further ?? [])];
}

export function sectionsOf(
  result: StoredResult | null,
  reportName: string,
): z.infer<typeof storedSection>[] {
  if (!result) return [];
  return filesOf(result).map(({ title = reportName, rowCount }) => ({ title, rowCount }));
}

const about = { executionId: z.string(), reportId: z.string(), reportName: z.string() };

export const executionEvents = {
  ExecutionStarted: z.object({
    ...about,
    reportVersion: version,
    /** Both are `null` if the report uses no date, and none was given. */
    startDate: isoDate.nullable(),
    endDate: isoDate.nullable(),
    parameters: resolvedParameters,
    /** Only whoever started it and admins see it, whatever is edited later. */
    isPrivate: z.boolean().optional(),
    ...seenAs,
  }),
  ExecutionCompleted: z.object({ ...about, result: storedResult }),
  /** The database's words can quote data, so they are in the file `detailFileId`. */
  ExecutionFailed: z.object({
    ...about,
    cause: z.enum(['query', 'limit', 'unreachable', 'interrupted', 'fault']),
    detailFileId: z.string().nullable(),
  }),
  ExecutionCancelled: z.object(about),
};
export type ExecutionEvent = EventOf<typeof executionEvents>;

export const executeRequest = z.object({
  ...rangeFields,
  parameters: parameterValues.default({}),
  asUserId: asUserIdInput,
});

export const executionStatus = z.enum(['running', 'completed', 'failed', 'cancelled']);
export type ExecutionStatus = z.infer<typeof executionStatus>;

export const execution = z.object({
  id: z.string(),
  reportId: z.string(),
  reportName: z.string(),
  reportVersion: version,
  status: executionStatus,
  startTime: instant,
  endTime: instant.nullable(),
  startedBy: z.string(),
  /** The person as whom an admin ran it. */
  asUserId: z.string().nullable(),
  asUsername: z.string().nullable(),
  /** It began as a run of own rows, or as another person. */
  isPrivate: z.boolean(),
  /** Both are `null` for a run without dates. */
  startDate: isoDate.nullable(),
  endDate: isoDate.nullable(),
  parameters: z.record(z.string(), resolvedValue),
  parameterLabels,
  /** While it runs, the rows so far. */
  rowCount: z.number().int().nullable(),
  /** Empty until it has a result. `rowCount` is the first's. */
  sections: z.array(storedSection),
  warnings: z.array(z.string()),
  downloadUrl: z.string().nullable(),
  excelUrl: z.string().nullable(),
  pdfUrl: z.string().nullable(),
  error: z.string().nullable(),
  errorDetail: z.string().nullable(),
  canCancel: z.boolean(),
});
export type Execution = z.infer<typeof execution>;
