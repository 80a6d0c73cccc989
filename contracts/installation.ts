import { z } from 'zod';
import type { EventOf } from './envelope.ts';

export const INSTALLATION_STREAM = 'installation';

/** The version of the log as a whole: its stream names, envelope and hash. */
export const LOG_FORMAT = 1;

export const installationEvents = {
  /** The first event of every log. */
  InstallationCreated: z.object({ installationId: z.string(), format: z.number().int() }),
  /** The sample accounts, whose passwords are public, are in this log. */
  DemoSeeded: z.object({}),
  /** The log was filled from a backup. Nothing that was due before this may be mailed unasked. */
  BackupRestored: z.object({
    backupId: z.string(),
    takenAt: z.string(),
    /** The old key was lost, so the history before this event cannot be verified. */
    newKey: z.boolean(),
    /** With a new key: a digest of all that history, so that it cannot be changed from here on. */
    inherited: z.string().optional(),
  }),
};
export type InstallationEvent = EventOf<typeof installationEvents>;
