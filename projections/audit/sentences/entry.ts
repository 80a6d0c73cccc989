import type { AdminActivity } from '../../../contracts/administration.ts';
import type { AuditEvent } from '../../../contracts/audit.ts';
import type { EventType, RecordedEvent } from '../../../contracts/events.ts';
import type { TargetType } from '../../../contracts/grants.ts';

export interface NamedResource {
  resourceType: TargetType | 'review' | 'calendar' | 'destination';
  resourceId: string;
  resourceName: string;
}

/** What the feed says of an event. Only what is named here is shown, never the event's data. */
export interface Entry {
  summary: string;
  changes?: AuditEvent['changes'];
  reason?: string | null;
  userId?: string | null;
  groupId?: string | null;
  resource?: NamedResource | null;
  activity?: AdminActivity['type'];
  /** `success` when left out. */
  status?: AdminActivity['status'];
  /** It can change who may do what, and so is a step of the access timeline. */
  affectsAccess?: boolean;
}

/** A sentence for each of these event types, or `null` for one that is only bookkeeping. */
export type Sentences<Types extends EventType> = {
  [Type in Types]:
    ((event: Extract<RecordedEvent, { type: Type }>, who: string) => Entry | undefined) | null;
};

const NOUNS = {
  auto_mail: 'the auto mail report',
  instant_report: 'the instant report',
  master_upload: 'the upload configuration',
  data_source: 'the data source',
  folder: 'the folder',
  review: 'the access review',
  calendar: 'the calendar',
  destination: 'the destination',
};

export function named({ resourceType, resourceName }: NamedResource): string {
  return `${NOUNS[resourceType]} "${resourceName}"`;
}

/** Without a thousands mark, so that a search for the number finds it. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function listed(items: string[]): string {
  const last = items.at(-1) ?? '';
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${last}` : last;
}

/** The fields of `before`, with their values on both sides. */
export function edits(before: object, after: object): AuditEvent['changes'] {
  const values = new Map(Object.entries(after));
  return Object.entries(before).map(([field, value]) => ({
    field,
    before: value,
    after: values.get(field) ?? null,
  }));
}

/** The fields that a new record starts with, leaving out the empty ones. */
export function settings(fields: object): AuditEvent['changes'] {
  return Object.entries(fields)
    .filter(
      ([, value]) =>
        value !== null && !(typeof value === 'object' && Object.keys(value).length === 0),
    )
    .map(([field, after]) => ({ field, before: null, after }));
}

const FIELD_NAMES: Record<string, string> = {
  query: 'SQL',
  csv: 'CSV options',
  mailTo: 'recipients',
  mailCc: 'CC recipients',
  mailBcc: 'BCC recipients',
  mailFrom: 'sender',
  mailGroupIds: 'groups of recipients',
  burstColumn: 'column to split by',
  burstRecipients: 'source of recipients',
  burstKeyColumn: 'key column',
  burstCcColumn: 'CC column',
  waitUntil: 'condition to wait for',
  onlyWhenChanged: 'skipping of unchanged results',
  calendarId: 'calendar',
  quarterStartMonth: 'month that quarters start in',
  locked: 'lock',
  maxRangeDays: 'longest range',
  restricted: 'restriction',
  isAuditor: 'auditor mark',
  dataSourceId: 'data source',
  columns: 'column mapping',
  skipWhenEmpty: 'rule for empty results',
  roundDecimals: 'rounding',
  shortRows: 'rule for short rows',
  strict: 'strict reading',
  logoId: 'logo',
  holidays: 'own days off',
  url: 'URL',
  accessKeyId: 'access key ID',
  daysOfWeek: 'days of the week',
};

/** As in "the SQL and recipients". */
export function fieldNames(fields: object): string {
  const words = (field: string): string => field.replace(/[A-Z]/g, ' $&').toLowerCase();
  return `the ${listed(Object.keys(fields).map((field) => FIELD_NAMES[field] ?? words(field)))}`;
}
