// Where a report goes beside mail.
import { z } from 'zod';
import { documentFormat } from './layout.ts';
import { MAX_REPORT_DESTINATIONS } from './limits.ts';

export const destinationType = z.enum(['folder', 'sftp', 's3', 'slack', 'teams', 'webhook']);
export type DestinationType = z.infer<typeof destinationType>;

/** It takes a message, and no files. */
export function isChat(type: DestinationType): boolean {
  return type === 'slack' || type === 'teams';
}

/** It takes files, and no message. */
export function isFileStorage(type: DestinationType): boolean {
  return type === 'folder' || type === 'sftp' || type === 's3';
}

export const reportDestination = z.object({
  destinationId: z.string(),
  formats: z.array(documentFormat),
});
export type ReportDestination = z.infer<typeof reportDestination>;

export const reportDestinationsInput = z
  .array(
    z.object({
      destinationId: z.string('Choose a destination').min(1, 'Choose a destination').max(100),
      formats: z
        .array(documentFormat)
        .transform((formats) => [...new Set(formats)])
        .default([]),
    }),
  )
  .max(MAX_REPORT_DESTINATIONS, `A report can have at most ${MAX_REPORT_DESTINATIONS} destinations`)
  .refine(
    (all) => new Set(all.map(({ destinationId }) => destinationId)).size === all.length,
    'A destination is on this report twice',
  )
  .default([]);
