import { z } from 'zod';
import { rangeFields } from './date-range.ts';
import type { EventOf } from './envelope.ts';
import { storedResult } from './executions.ts';
import { instant, isoDate, version } from './fields.ts';
import { parameterLabels, resolvedParameters, resolvedValue } from './parameter-values.ts';
import { parameterValues } from './parameters.ts';
import { storedSection } from './views.ts';

/** `test` goes to whoever asked, and to nobody else. */
export const deliveryTrigger = z.enum(['schedule', 'manual', 'resend', 'test']);
export type DeliveryTrigger = z.infer<typeof deliveryTrigger>;

export const deliveryStatus = z.enum([
  'queued',
  'running',
  'retrying',
  'sent',
  'partial',
  'skipped',
  'failed',
  'missed',
]);
export type DeliveryStatus = z.infer<typeof deliveryStatus>;

const recipientStatus = z.enum(['queued', 'retrying', 'sent', 'failed', 'skipped']);

const recipient = z.object({
  address: z.string(),
  status: recipientStatus,
  error: z.string().nullable(),
});

/** What one attempt came to for one address. `noRows` marks a skip for want of rows. */
const outcome = recipient.extend({ noRows: z.boolean().optional() });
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
  state: z.enum(['sent', 'outbox', 'under_way', 'owed', 'maybe_owed', 'no_rows', 'removed', 'new']),
  /** The delivery that brought this about. `null` if none was meant for the address yet. */
  deliveryId: z.string().nullable(),
});
export type Reach = z.infer<typeof reach>;

/** `changed`: the report was paused or rescheduled before the slot had been taken up. */
const missCause = z.enum(['downtime', 'restore', 'changed']);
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
  reportChanged: 'The report was changed since this was shown. Check it, and confirm again.',
};

/** `sent` and `kept` tell whether any mail went to a mail server, and whether any to the outbox. */
export function outboxShareOf({ sent, kept }: { sent: boolean; kept: boolean }): OutboxShare {
  if (!kept) return null;
  return sent ? 'some' : 'all';
}

const about = { deliveryId: z.string(), reportId: z.string(), reportName: z.string() };

export const deliveryEvents = {
  /** The mail is made from the report as it was at `reportVersion`. */
  DeliveryRequested: z.object({
    ...about,
    reportVersion: version,
    trigger: deliveryTrigger,
    scheduledFor: instant,
    startDate: isoDate,
    endDate: isoDate,
    parameters: resolvedParameters,
    recipients: z.array(z.string()),
    /** Split by recipient, so that only admins may see its rows and files. */
    burst: z.boolean(),
    /** A mail without rows is not sent. */
    skipsEmpty: z.boolean(),
    resendOf: z.string().nullable(),
  }),
  /** A mailer took the delivery. It must still hold this claim before each send. */
  DeliveryClaimed: z.object({ ...about, claimId: z.string() }),
  /** The query ran. Every attempt from here on sends these rows. */
  DeliveryResultStored: z.object({
    ...about,
    result: storedResult,
    unmatchedRows: z.number().int().nullable(),
  }),
  /** What the mail server said to one mail, or why these recipients get none. */
  DeliveryAttempted: z.object({
    ...about,
    recipients: z.array(outcome),
    /** There was no mail server, so the mail was kept in the outbox. */
    outbox: z.boolean().optional(),
  }),
  /** The cause, which can quote data, is in the file `detailFileId`. */
  DeliveryRetryScheduled: z.object({
    ...about,
    retryAt: instant,
    error: z.string(),
    detailFileId: z.string().nullable(),
  }),
  DeliveryFinished: z.object({
    ...about,
    trigger: deliveryTrigger,
    status: deliveryStatus.extract(['sent', 'partial', 'skipped', 'failed']),
    error: z.string().nullable(),
    detailFileId: z.string().nullable(),
    /** The ids of the users who are owed a mail about this outcome. */
    notify: z.array(z.string()),
    /** The first release recorded neither of these two here. */
    outbox: outboxShare.optional(),
    unmatchedRows: z.number().int().nullable().optional(),
  }),
  /** A mail about the outcome is no longer owed: it was `sent`, or never can be. */
  DeliveryNoticeClosed: z.object({ ...about, userId: z.string(), sent: z.boolean() }),
  /** It will not go out unless someone sends it by hand. */
  DeliveryMissed: z.object({ ...about, cause: missCause }),
  /** It was requested while the clock was ahead. Its slot is free for another delivery. */
  DeliveryVoided: z.object({
    ...about,
    scheduledFor: instant,
    requestedAt: instant,
    /** It had not ended, and so nothing more of it is sent. */
    wasUnderWay: z.boolean(),
  }),
};
export type DeliveryEvent = EventOf<typeof deliveryEvents>;
export type DeliveryRequest = z.infer<typeof deliveryEvents.DeliveryRequested>;

/** Version 1 of `DeliveryAttempted` marked a skip for want of rows only by these words. */
export function markSkipsForNoRows(data: unknown): unknown {
  const attempt = data as z.infer<typeof deliveryEvents.DeliveryAttempted>;
  const recipients = attempt.recipients.map((each) =>
    each.error === 'There were no rows to send' ? { ...each, noRows: true } : each,
  );
  return { ...attempt, recipients };
}

export const runRequest = z.object({
  ...rangeFields,
  parameters: parameterValues.default({}),
  /** Of the report, as the sender saw it. If the report has changed since, nothing is sent. */
  version: version.optional(),
});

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
});
export type Delivery = z.infer<typeof delivery>;
