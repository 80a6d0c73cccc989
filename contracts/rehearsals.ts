// Who would get a report if it were sent now, and what they would get.
import { z } from 'zod';
import { rangeFields } from './date-range.ts';
import { deliveryStatus } from './deliveries.ts';
import { destinationType } from './destinations.ts';
import { instant, isoDate, version } from './fields.ts';
import { parameterValues } from './parameters.ts';
import { unmatchedKey } from './splits.ts';

export const rehearsalMessages = {
  forAdmins: 'Only an administrator can rehearse a report that is split by recipient.',
  hiddenFailure: 'The recipients could not be counted. An administrator can see why.',
  expired: 'This rehearsal is no longer kept. Rehearse the report again.',
};

/** Without dates, the period is the one that Run Now would cover. */
export const rehearsalRequest = z.object({
  ...rangeFields,
  parameters: parameterValues.default({}),
});
export type RehearsalRequest = z.infer<typeof rehearsalRequest>;

/** What Run Now states before it sends. It names no address from the data. */
export const audience = z.object({
  /** Of the report. */
  version,
  startDate: isoDate,
  endDate: isoDate,
  /** The latest delivery for these dates that will go out, or else that has. */
  repeats: z.object({ id: z.string(), status: deliveryStatus, requestedAt: instant }).nullable(),
  /** For a report that is split among listed recipients, the most that there can be. */
  mailCount: z.number().int(),
  recipientCount: z.number().int(),
  hasUnmatchedRows: z.boolean(),
  /** For admins, if the recipients come from the data. */
  unmatchedRows: z.number().int().nullable(),
  /** How many of the addresses `MAIL_ALLOWED_DOMAINS` bars. */
  notAllowedCount: z.number().int(),
  destinations: z.array(
    z.object({ destinationId: z.string(), name: z.string(), type: destinationType }),
  ),
  /** A run that sends this back sends nothing if its recipients are others by then. */
  confirm: z.string(),
});
export type Audience = z.infer<typeof audience>;

export const rehearsedMail = z.object({
  /** Its place among the mails, from 0. */
  id: z.number().int(),
  /** `null` if the report is not split. */
  key: z.string().nullable(),
  to: z.array(z.string()),
  cc: z.array(z.string()),
  bcc: z.array(z.string()),
  /** Those of them whom `MAIL_ALLOWED_DOMAINS` bars. */
  notAllowed: z.array(z.string()),
  subject: z.string(),
  /** Of the first section. */
  rowCount: z.number().int(),
  attachments: z.array(z.string()),
});
export type RehearsedMail = z.infer<typeof rehearsedMail>;

/** The HTML has its pictures as data URLs. */
export const rehearsedContent = rehearsedMail.extend({ html: z.string(), text: z.string() });
export type RehearsedContent = z.infer<typeof rehearsedContent>;

export const rehearsal = z.object({
  /** Whoever rehearsed can page through its mails and open them, until `expiresAt`. */
  id: z.string(),
  expiresAt: instant,
  reportVersion: version,
  startDate: isoDate,
  endDate: isoDate,
  /** The first 100. */
  mails: z.array(rehearsedMail),
  total: z.number().int(),
  recipientCount: z.number().int(),
  notAllowedCount: z.number().int(),
  unmatchedRows: z.number().int(),
  /** The first 100 keys among them. */
  unmatched: z.array(unmatchedKey),
  warnings: z.array(z.string()),
  /** As an audience's. */
  confirm: z.string(),
});
export type Rehearsal = z.infer<typeof rehearsal>;
