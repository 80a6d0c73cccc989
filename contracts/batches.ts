import { z } from 'zod';
import type { EventOf } from './envelope.ts';
import { instant, version } from './fields.ts';
import { dateOrder, decimalMark, detected, resultRow, uploadMode } from './upload-rules.ts';

/** `interrupted`: the load was cut off, and whether the rows went in is unknown. `failed`: none did. */
export const batchStatus = z.enum([
  'running',
  'completed',
  'completed_with_errors',
  'rejected',
  'dry_run',
  'interrupted',
  'failed',
]);
export type BatchStatus = z.infer<typeof batchStatus>;

export const batchCounts = z.object({
  total: z.number().int(),
  successful: z.number().int(),
  failed: z.number().int(),
  inserted: z.number().int(),
  updated: z.number().int(),
  deleted: z.number().int(),
  rounded: z.number().int(),
});
export type BatchCounts = z.infer<typeof batchCounts>;

const about = { batchId: z.string(), uploadId: z.string(), uploadName: z.string() };

export const batchEvents = {
  /** Appended before the first row is loaded. */
  BatchStarted: z.object({
    ...about,
    uploadVersion: version,
    tableName: z.string(),
    mode: uploadMode,
    allOrNothing: z.boolean(),
    fileName: z.string(),
    fileId: z.string(),
    sha256: z.string(),
    bytes: z.number().int(),
  }),
  /** Each row's result, and whatever else quotes the file, is in the file `resultsFileId`. */
  BatchFinished: z.object({
    ...about,
    status: batchStatus.extract(['completed', 'completed_with_errors', 'rejected', 'failed']),
    counts: batchCounts,
    resultsFileId: z.string().nullable(),
  }),
  /** It is never run again by itself. */
  BatchInterrupted: z.object(about),
};
export type BatchEvent = EventOf<typeof batchEvents>;

/** The multipart form's fields beside `file`. */
export const batchOptions = z.object({
  dryRun: z.stringbool().default(false),
  allOrNothing: z.stringbool().default(false),
  sheet: z.string().max(200).optional(),
  encoding: z.string().max(50).optional(),
  dateOrder: dateOrder.optional(),
  decimalMark: decimalMark.optional(),
});
export type BatchOptions = z.infer<typeof batchOptions>;

export const batchSummary = batchCounts.extend({
  id: z.string(),
  uploadId: z.string(),
  uploadName: z.string(),
  fileName: z.string(),
  status: batchStatus,
  mode: uploadMode,
  uploadedBy: z.string(),
  startedAt: instant,
  finishedAt: instant.nullable(),
  sha256: z.string(),
  /** The file as it was uploaded. */
  fileUrl: z.string().nullable(),
  rejectedUrl: z.string().nullable(),
});
export type BatchSummary = z.infer<typeof batchSummary>;

export const batch = batchSummary.extend({
  detected: detected.nullable(),
  warnings: z.array(z.string()),
  error: z.string().nullable(),
  /** The first 1,000 rows. */
  results: z.array(resultRow),
  /** The first 1,000 bad rows, wherever in the file they are. */
  failures: z.array(resultRow),
});
export type Batch = z.infer<typeof batch>;
