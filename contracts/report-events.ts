import { z } from 'zod';
import { autoMailDefinition } from './auto-mail.ts';
import type { EventOf } from './envelope.ts';
import { version } from './fields.ts';
import { reportDefinition, reportKind } from './reports.ts';

const definition = z.union([autoMailDefinition, reportDefinition]);
const about = { reportId: z.string(), kind: reportKind };
/** `version` is the report's after the event. Events of one command share it. */
const edit = { ...about, version, reason: z.string().optional() };

export const reportEvents = {
  ReportCreated: z.object({ ...about, definition, isActive: z.boolean() }),
  /** Holds the whole new definition, and the earlier values of the fields that changed. */
  ReportUpdated: z.object({ ...edit, definition, before: autoMailDefinition.partial() }),
  /** The report cannot be run, and the time until it is activated has no slots. */
  ReportPaused: z.object({ ...edit, name: z.string() }),
  ReportActivated: z.object({ ...edit, name: z.string() }),
  ReportDeleted: z.object({ ...about, name: z.string(), reason: z.string().optional() }),
};
export type ReportEvent = EventOf<typeof reportEvents>;
