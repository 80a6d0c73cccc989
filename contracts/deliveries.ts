import { z } from 'zod';
import { rangeFields } from './date-range.ts';
import { instant, isoDate, version } from './fields.ts';
import { parameterLabels, resolvedValue } from './parameter-values.ts';
import { parameterValues } from './parameters.ts';
import { mailCounts } from './splits.ts';
import { storedSection } from './views.ts';

/** `test` goes to whoever asked, and to nobody else. */
export const deliveryTrigger = z.enum(['schedule', 'manual', 'resend', 'test']);
export type DeliveryTrigger = z.infer<typeof deliveryTrigger>;

export const deliveryStatus = z.enum([
  'queued',
  'waiting',
  'running',
  'retrying',
  'sent',
  'partial',
  'skipped',
  'failed',
  'missed',
]);
export type DeliveryStatus = z.infer<typeof deliveryStatus>;

export const recipientStatus = z.enum(['queued', 'retrying', 'sent', 'failed', 'skipped']);

const recipient = z.object({
  address: z.string(),
  status: recipientStatus,
  error: z.string().nullable(),
});

/** One address of one mail. */
export const deliveryRecipient = recipient.extend({
  id: z.string(),
  outbox: z.boolean(),
  /** These four are for recipients from the data. `mail` is the mail's place, from 0. */
  mail: z.number().int().nullable(),
  key: z.string().nullable(),
  isCopy: z.boolean(),
  /** Of the mail's first section. */
  rowCount: z.number().int().nullable(),
  /** What its mail went without, such as a PDF that was too large. */
  flaw: z.string().nullable(),
  /** This delivery did not reach it, and another of the same mail did. */
  reachedOtherwise: z.boolean(),
});
export type DeliveryRecipient = z.infer<typeof deliveryRecipient>;

/** What one attempt came to for one address. `noRows` marks a skip for want of rows. */
export const outcome = recipient.extend({ noRows: z.boolean().optional() });
export type Outcome = z.infer<typeof outcome>;

/** How many of a delivery's mails were kept in the outbox for want of a mail server. */
export const outboxShare = z.enum(['all', 'some']).nullable();
export type OutboxShare = z.infer<typeof outboxShare>;

/** Said of a delivery in place of "was sent". */
export const OUTBOX_PHRASES = {
  all: 'was kept in the outbox, because no mail server was set up',
  some: 'was partly kept in the outbox, because no mail server was set up',
};

/** What a status such as `sent` does not tell. It is shown wherever the status is. */
export const caveats = z.object({
  outbox: outboxShare,
  /** Some rows of a split report matched no recipient. Only admins learn how many. */
  hasUnmatchedRows: z.boolean(),
});
export type Caveats = z.infer<typeof caveats>;

/** Where one address stands, over a delivery and all its resends. */
export const reach = z.object({
  address: z.string(),
  /**
   * `removed` never got the mail, and is no longer on the report. `maybe_owed` may be the correction
   * of such an address. `new` joined the report since, and is not due the mail.
   */
  state: z.enum([
    'sent',
    'outbox',
    'under_way',
    'owed',
    'maybe_owed',
    'no_rows',
    'unchanged',
    'removed',
    'new',
  ]),
  /** The delivery that brought this about. `null` if none was meant for the address yet. */
  deliveryId: z.string().nullable(),
});
export type Reach = z.infer<typeof reach>;

/** `changed`: the report was paused or rescheduled before the slot had been taken up. */
export const missCause = z.enum(['downtime', 'restore', 'changed']);
export type MissCause = z.infer<typeof missCause>;

export const deliveryMessages = {
  missed: {
    downtime: 'Almanac was not running when this was due. It goes out only if it is resent.',
    restore: 'This was due before a backup was restored. It goes out only if it is resent.',
    changed:
      'The report was paused or rescheduled after this fell due. It goes out only if it is resent.',
  } satisfies Record<MissCause, string>,
  void: 'This was made while the clock was ahead, and does not count. Its slot is due at its real time.',
  noRows: 'There were no rows to send',
  noOwnRows: 'No row matched this address',
  reportDeleted: 'The report was deleted',
  recipientRemoved: 'No longer a recipient of this report',
  splitChanged: 'The report was split differently after this was requested. Resend it',
  unmatched: (count: number | null): string => {
    const rows = count === 1 ? '1 row' : `${count?.toLocaleString('en-US') ?? 'Some'} rows`;
    return `${rows} matched no recipient, and went to nobody.`;
  },
  domainNotAllowed: 'MAIL_ALLOWED_DOMAINS does not allow this address',
  unreachable: 'The database could not be reached',
  databaseBusy: 'The database was busy with other work, and stopped the query',
  resultGone: 'The stored result is no longer there',
  fault: 'The mail could not be prepared',
  unknownColumn: 'The mail uses a {{row.COLUMN}} that the query does not give',
  noBurstColumn: 'The result needs exactly one column with the name given in "Split by Column"',
  unreached: (count: number, total: number): string =>
    `The mail did not reach ${count} of ${total} ${total === 1 ? 'recipient' : 'recipients'}`,
  gaveUp: (error: string): string => `${error}. Almanac stopped trying after a day`,
  burstIsForAdmins: 'Only an administrator can see the rows of a delivery split by recipient.',
  recipientsAreForAdmins: 'Only an administrator can see recipients that come from the data.',
  testIsForAdmins: 'Only an administrator can test a report whose recipients come from the data.',
  unchanged: 'The result is the same as the last one that went out',
  outdated: 'A newer result took its place',
  keysRefused: (count: number, total: number): string =>
    `It lacks the files of ${count} of ${total} keys`,
  noMembers: 'The report has no recipient: its groups have no active member',
  tooManyMembers: (most: number): string =>
    `With the members of its groups, the report has more than ${most} recipients (MAX_MAIL_RECIPIENTS)`,
  noSplitColumn: 'The result needs exactly one column of each name that the report is split by',
  audienceChanged: 'The recipients changed since this was shown. Check them, and confirm again.',
  dataChanged: 'The recipients in the data changed after they were confirmed, so nothing was sent',
  paused: 'The report was paused before all its mails had gone out',
  copyWithoutMail: 'A copy is not sent when the mail itself may go to nobody',
  noPdfForDestination: 'A PDF was too large to be made. The other files were sent',
  nothingLacking: 'It has the files of every key already',
  destinationRemoved: 'No longer a destination of this report',
  destinationsUnreached: (names: string[]): string =>
    `The report did not reach ${names.map((name) => `"${name}"`).join(', ')}`,
  waitRanOut: 'What the report waits for was still not true at its deadline',
  waitFailed: 'The query that the report waits for failed',
  notWaiting: 'This delivery is no longer waiting.',
  reportChanged: 'The report was changed since this was shown. Check it, and confirm again.',
};

/** `sent` and `kept` tell whether any mail went to a mail server, and whether any to the outbox. */
export function outboxShareOf({ sent, kept }: { sent: boolean; kept: boolean }): OutboxShare {
  if (!kept) return null;
  return sent ? 'some' : 'all';
}

/** It goes into an event, so it may hold no words. */
export const confirmation = z
  .string()
  .regex(/^[\w-]{1,100}$/, 'This is no confirmation that Almanac gave');

export const runRequest = z.object({
  ...rangeFields,
  parameters: parameterValues.default({}),
  /** Of the report, as the sender saw it. If the report has changed since, nothing is sent. */
  version: version.optional(),
  /** From the audience or the rehearsal that the sender saw. If it no longer holds, nothing is sent. */
  confirm: confirmation.optional(),
});

/** Ends the wait of a delivery. It keeps its dates. */
export const sendNowRequest = runRequest.pick({ version: true, confirm: true });

export const delivery = z.object({
  id: z.string(),
  reportId: z.string(),
  reportName: z.string(),
  reportVersion: version,
  trigger: deliveryTrigger,
  resendOf: z.string().nullable(),
  requestedBy: z.string(),
  requestedAt: instant,
  scheduledFor: instant,
  finishedAt: instant.nullable(),
  retryAt: instant.nullable(),
  startDate: isoDate,
  endDate: isoDate,
  parameters: z.record(z.string(), resolvedValue),
  parameterLabels,
  status: deliveryStatus,
  ...caveats.shape,
  rowCount: z.number().int().nullable(),
  /** Empty until it has a result. `rowCount` is the first's. */
  sections: z.array(storedSection),
  /** Of a delivery split by recipient: the rows that went to nobody. */
  unmatchedRows: z.number().int().nullable(),
  /** Its recipients come from the data. They are counted here, and listed for admins by their own route. */
  fromData: z.boolean(),
  /** Of such a delivery, once its rows are split. */
  counts: mailCounts.nullable(),
  /** Where they stand over it and all its resends, by the one that has the newest rows. */
  overall: z
    .object({ deliveryId: z.string(), owed: z.number().int(), hasUnmatchedRows: z.boolean() })
    .nullable(),
  /** It was skipped, because its result equals the last one sent. */
  isUnchanged: z.boolean(),
  /** When it fails, if it is still `waiting` by then. */
  waitDeadline: instant.nullable(),
  /** Who ended its wait with Send Now. */
  releasedBy: z.string().nullable(),
  destinations: z.array(
    z.object({
      destinationId: z.string(),
      name: z.string(),
      status: recipientStatus,
      error: z.string().nullable(),
      /** For admins: the destination's own words. */
      errorDetail: z.string().nullable(),
    }),
  ),
  /** Empty for all but admins if it would tell who had rows. */
  recipients: z.array(recipient.extend({ outbox: z.boolean() })),
  /** Its resends, and theirs, oldest first. */
  resends: z.array(
    caveats.extend({
      id: z.string(),
      requestedBy: z.string(),
      requestedAt: instant,
      status: deliveryStatus,
    }),
  ),
  /** Who has the mail by now. Empty for all but admins if it would tell who had rows. */
  reach: z.array(reach),
  warnings: z.array(z.string()),
  error: z.string().nullable(),
  errorDetail: z.string().nullable(),
  downloadUrl: z.string().nullable(),
  excelUrl: z.string().nullable(),
  pdfUrl: z.string().nullable(),
  canResend: z.boolean(),
  canSendNow: z.boolean(),
});
export type Delivery = z.infer<typeof delivery>;
