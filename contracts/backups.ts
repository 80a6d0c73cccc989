import { z } from 'zod';
import type { EventOf } from './envelope.ts';
import { instant } from './fields.ts';

export const backupEvents = {
  /** `fileId` is `null` for a backup that the command line wrote to a file of the operator's. */
  BackupCreated: z.object({
    backupId: z.string(),
    fileId: z.string().nullable(),
    bytes: z.number().int(),
    sha256: z.string(),
    events: z.number().int(),
    includesWarehouse: z.boolean(),
  }),
  BackupDownloaded: z.object({ backupId: z.string() }),
  /** Its archive was removed from the file store. */
  BackupDeleted: z.object({ backupId: z.string() }),
};
export type BackupEvent = EventOf<typeof backupEvents>;

export const backup = z.object({
  id: z.string(),
  createdAt: instant,
  createdBy: z.string(),
  bytes: z.number().int(),
  sha256: z.string(),
  events: z.number().int(),
  includesWarehouse: z.boolean(),
  downloadUrl: z.string().nullable(),
});
export type Backup = z.infer<typeof backup>;
