import { z } from 'zod';
import type { EventOf } from './envelope.ts';
import { resourceType } from './grants.ts';
import { seenAs } from './own-rows.ts';

const account = { userId: z.string(), username: z.string() };
const resource = { resourceType, resourceId: z.string(), resourceName: z.string() };

/** Things that people did which change no record. They go to a stream for each actor. */
export const activityEvents = {
  UserSignedIn: z.object(account),
  UserSignedOut: z.object(account),
  /** The account is `null` when no such name exists: what was typed may have been a password. */
  SignInFailed: z.object({
    account: z.object(account).nullable(),
    cause: z.enum(['wrong_credentials', 'inactive']),
  }),
  PasswordResetRequested: z.object(account),
  /** An admin had the account's failed sign-ins forgotten. */
  UserUnlocked: z.object({ ...account, reason: z.string().optional() }),
  /** `route` is the pattern, not the path that was sent. */
  ActionRefused: z.object({
    action: z.string(),
    route: z.string(),
    resource: z.object(resource).nullable(),
  }),
  /** Further events of this type and subject go unrecorded until `until`, to bound the log. */
  RecordingThrottled: z.object({
    eventType: z.string(),
    account: z.object(account).nullable(),
    until: z.string(),
  }),
  QueryPreviewed: z.object({
    query: z.string(),
    dataSourceId: z.string(),
    resource: z.object(resource).nullable(),
    ...seenAs,
  }),
  /** The report's queries ran, to tell who would get it. `showsMails` is false for a mere count. */
  ReportRehearsed: z.object({
    ...resource,
    startDate: z.string(),
    endDate: z.string(),
    showsMails: z.boolean(),
  }),
  /** Someone was given a run's rows, as a file or (`rows`) on screen, or a batch's file. */
  FileDownloaded: z.object({
    ...resource,
    source: z.enum(['execution', 'delivery', 'rehearsal', 'batch']),
    sourceId: z.string(),
    format: z.enum(['csv', 'xlsx', 'pdf', 'rows', 'original', 'rejected']),
    /** The name of the one section that was given, of a report that has several. */
    section: z.string().optional(),
    /** The file had only the rows that matched a filter. Its values may be data, so they are left out. */
    filtered: z.boolean().optional(),
  }),
  AuditExported: z.object({
    view: z.string(),
    format: z.enum(['csv', 'xlsx']),
    filter: z.string(),
  }),
  AuditVerified: z.object({ intact: z.boolean(), events: z.number(), problems: z.number() }),
  LogsCleanedUp: z.object({ logs: z.number(), files: z.number() }),
};
export type ActivityEvent = EventOf<typeof activityEvents>;
