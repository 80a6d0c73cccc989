import { z } from 'zod';
import {
  deliveryStatus,
  deliveryTrigger,
  missCause,
  outboxShare,
  outcome,
  recipientStatus,
} from './deliveries.ts';
import { reportDestination } from './destinations.ts';
import type { EventOf } from './envelope.ts';
import { storedResult } from './executions.ts';
import { instant, isoDate, version } from './fields.ts';
import { resolvedParameters } from './parameter-values.ts';
import { mailCounts } from './splits.ts';

const about = { deliveryId: z.string(), reportId: z.string(), reportName: z.string() };

const request = z.object({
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
  /** With `onlyLacking`, it gets the files of only those keys that it lacks after `earlierIds`. */
  destinations: z
    .array(reportDestination.extend({ name: z.string(), onlyLacking: z.boolean().optional() }))
    .optional(),
  /** The report has `waitUntil`, and a schedule called for it. */
  waits: z.boolean().optional(),
  /** Why its groups give no list of recipients that can be used. It fails. */
  groupFault: z.enum(['no_members', 'too_many']).optional(),
  /** Its recipients come from the data. No event names them. */
  fromData: z
    .object({
      /** A keyed digest of the recipients that the sender agreed to. */
      confirm: z.string().optional(),
      /** Of a resend: it goes to those whom none of these deliveries reached, */
      earlierIds: z.array(z.string()).optional(),
      /** or, if this is given, to these recipients of the rows that it took over. */
      recipientIds: z.array(z.string()).optional(),
    })
    .optional(),
});

export const deliveryEvents = {
  /** The mail is made from the report as it was at `reportVersion`. */
  DeliveryRequested: request,
  /** What the report waits for is not yet true. */
  DeliveryHeld: z.object({ ...about, deadline: instant }),
  /** Its wait is over. The report may have been edited meanwhile, so the request is made anew. */
  DeliveryReleased: request.extend({ byHand: z.boolean() }),
  /** A mailer took the delivery. It must still hold this claim before each send. */
  DeliveryClaimed: z.object({ ...about, claimId: z.string() }),
  /** The query ran. Every attempt from here on sends these rows. */
  DeliveryResultStored: z.object({
    ...about,
    result: storedResult,
    unmatchedRows: z.number().int().nullable(),
  }),
  /** The recipients in its rows are listed in a file, and the fate of their mails has a stream of its own. */
  DeliverySplit: z.object({
    ...about,
    fileId: z.string(),
    counts: mailCounts,
    /** How many addresses lack the mail, and were not chosen for this resend. */
    leftOut: z.number().int(),
  }),
  /** `written` is how many keys of a split report are done. The next attempt goes on from there. */
  DeliveryDestinationAttempted: z.object({
    ...about,
    destinationId: z.string(),
    name: z.string(),
    status: recipientStatus,
    error: z.string().nullable(),
    detailFileId: z.string().nullable(),
    written: z.number().int(),
    /** The places, among those, of the keys that it refused for good. */
    refused: z.array(z.number().int()).optional(),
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
    counts: mailCounts.optional(),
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
    counts: mailCounts.optional(),
    /** It was skipped, because its result equals the last one sent. */
    isUnchanged: z.boolean().optional(),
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

/** The stream of a delivery's mails to recipients from the data. It holds numbers in place of addresses. */
export const splitMailEvents = {
  SplitMailAttempted: z.object({
    deliveryId: z.string(),
    /** The mail's place in the delivery's list. */
    mail: z.number().int(),
    /** `place` is among the mail's addresses, and then its copies. */
    outcomes: z.array(
      z.object({
        place: z.number().int(),
        status: z.enum(['sent', 'outbox', 'retrying', 'failed']),
      }),
    ),
    /** A mail server's answer quotes the address, so it is in a file: JSON, by `place`. */
    errorsFileId: z.string().nullable(),
    /** It went out short of something, which that file tells too. */
    isFlawed: z.boolean().optional(),
    /** Of the whole delivery, after this mail. */
    counts: mailCounts,
  }),
};
export type SplitMailEvent = EventOf<typeof splitMailEvents>;

/** Version 1 of `DeliveryAttempted` marked a skip for want of rows only by these words. */
export function markSkipsForNoRows(data: unknown): unknown {
  const attempt = data as z.infer<typeof deliveryEvents.DeliveryAttempted>;
  const recipients = attempt.recipients.map((each) =>
    each.error === 'There were no rows to send' ? { ...each, noRows: true } : each,
  );
  return { ...attempt, recipients };
}
