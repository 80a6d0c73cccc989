import { z } from 'zod';
import { addressesInput, addressMessages, senderInput } from './addresses.ts';
import { caveats, deliveryStatus } from './deliveries.ts';
import { reportDestination, reportDestinationsInput } from './destinations.ts';
import { instant, line, text } from './fields.ts';
import { documentFormat, queryInput } from './layout.ts';
import { MAX_REPORT_GROUPS, MAX_WAIT_HOURS } from './limits.ts';
import { ownRowsMessages } from './own-rows.ts';
import {
  checkTemplates,
  instantReportFields,
  reportDefinition,
  reportFields,
  versionFields,
  withFirstQuery,
} from './reports.ts';
import { period, scheduleFields, storedSchedule, withDayDefaults } from './schedule.ts';
import { isFromData, NOT_SPLIT, splitDefinition, splitFields, splitMessages } from './splits.ts';

export const autoMailMessages = {
  ...addressMessages,
  subjectRequired: 'Mail subject is required',
  bodyRequired: 'Mail body is required',
  waitHours: `Hours to wait must be more than 0, and at most ${MAX_WAIT_HOURS}`,
  unknownDestination: 'There is no such destination',
  noFormat: (name: string): string => `Choose at least one file format for "${name}"`,
  unknownGroup: 'There is no such group',
};

/** What a plain list, such as one of the audit's, can be had as. */
export const fileFormat = z.enum(['csv', 'xlsx']);
export type FileFormat = z.infer<typeof fileFormat>;

const mailFormat = z.enum(['text', 'markdown']);

export const autoMailDefinition = reportDefinition.extend({
  mailFrom: z.string(),
  mailTo: z.array(z.string()),
  mailCc: z.array(z.string()),
  mailBcc: z.array(z.string()),
  /** Those who are their active members when a delivery is requested are in Mail To. */
  mailGroupIds: z.array(z.string()),
  mailSubject: z.string(),
  mailBody: z.string(),
  mailFormat,
  attachments: z.array(documentFormat),
  skipWhenEmpty: z.boolean(),
  /** A scheduled result that equals the last one sent is skipped. */
  onlyWhenChanged: z.boolean(),
  /** A scheduled delivery waits until the query's first cell is true, for at most `hours`. */
  waitUntil: z.object({ query: z.string(), hours: z.number() }).nullable(),
  destinations: z.array(reportDestination),
  ...splitDefinition.shape,
  ...storedSchedule.shape,
});
export type AutoMailDefinition = z.infer<typeof autoMailDefinition>;

/** A report that goes by mail to those who are listed, whenever it is due. */
export const USUAL_DELIVERY = {
  ...NOT_SPLIT,
  mailGroupIds: [],
  onlyWhenChanged: false,
  waitUntil: null,
  destinations: [],
} satisfies Partial<AutoMailDefinition>;

const waitInput = z.object({
  query: queryInput,
  hours: z
    .number(autoMailMessages.waitHours)
    .positive(autoMailMessages.waitHours)
    .max(MAX_WAIT_HOURS, autoMailMessages.waitHours),
});

export const autoMailFields = z.object({
  ...scheduleFields.shape,
  ...instantReportFields.shape,
  mailFrom: senderInput,
  mailTo: addressesInput('Mail To').default([]),
  mailCc: addressesInput('CC').default([]),
  mailBcc: addressesInput('BCC').default([]),
  mailGroupIds: z
    .array(z.string().max(100))
    .max(MAX_REPORT_GROUPS)
    .transform((ids) => [...new Set(ids)])
    .default([]),
  mailSubject: line(autoMailMessages.subjectRequired, 500),
  mailBody: text(autoMailMessages.bodyRequired, 20_000),
  mailFormat: mailFormat.default('text'),
  attachments: z
    .array(documentFormat)
    .transform((formats) => [...new Set(formats)])
    .default(['csv', 'xlsx']),
  skipWhenEmpty: z.boolean().default(false),
  onlyWhenChanged: z.boolean().default(false),
  waitUntil: waitInput.nullable().default(null),
  destinations: reportDestinationsInput,
  ...splitFields.shape,
});

type Fields = z.infer<typeof autoMailFields>;

/** Whether it goes anywhere but to the addresses in Mail To and their copies. */
export function hasOtherAudience(
  report: Partial<
    Pick<Fields, 'burstRecipients' | 'burstColumn' | 'mailGroupIds' | 'destinations'>
  >,
): boolean {
  // Among listed recipients, it is the list that says whose files there are.
  if (report.burstColumn || isFromData(report)) return isFromData(report);
  return Boolean(report.mailGroupIds?.length || report.destinations?.length);
}

function checkSplit(report: Fields, context: z.RefinementCtx): void {
  const refuse = (field: keyof Fields, message: string): void =>
    context.addIssue({ code: 'custom', path: [field], message });
  if (isFromData(report)) {
    if (!report.burstColumn) refuse('burstColumn', splitMessages.needsColumn);
    if (report.mailTo.length > 0) refuse('mailTo', splitMessages.withMailTo);
  } else {
    if (report.burstKeyColumn) refuse('burstKeyColumn', splitMessages.needsData);
    if (report.burstCcColumn) refuse('burstCcColumn', splitMessages.needsData);
  }
  if (!report.burstColumn) return;
  if (report.mailCc.length > 0) refuse('mailCc', splitMessages.withCopies);
  if (report.mailBcc.length > 0) refuse('mailBcc', splitMessages.withCopies);
  if (report.mailGroupIds.length > 0) refuse('mailGroupIds', splitMessages.withGroups);
}

/** Without a value it asks for a recipient, together with the faults of the other fields. */
const requiredMailTo = addressesInput('Mail To');

/** An empty Mail To counts as missing, unless the report goes elsewhere. */
function withEmptyMailTo(input: unknown): unknown {
  if (typeof input !== 'object' || input === null) return input;
  const fields = input as Partial<Fields>;
  const isEmpty = autoMailFields.shape.mailTo.safeParse(fields.mailTo).data?.length === 0;
  return isEmpty ? { ...fields, mailTo: hasOtherAudience(fields) ? [] : undefined } : input;
}

/** A whole report. An edit is laid over the stored report, and the result is checked with this. */
export const autoMailInput = z.preprocess(
  (input) => withEmptyMailTo(withDayDefaults(withFirstQuery(input))),
  autoMailFields.extend({ mailTo: requiredMailTo }).superRefine((report, context) => {
    checkTemplates(report, ['fileName'], context);
    if (report.mailFormat === 'markdown')
      checkTemplates(report, ['mailSubject', 'mailBody'], context);
    checkSplit(report, context);
    for (const { label } of report.parameters.filter(({ from }) => from !== undefined)) {
      const message = ownRowsMessages.notScheduled(label);
      context.addIssue({ code: 'custom', path: ['parameters'], message });
    }
    for (const { label, optional, default: preset } of report.parameters) {
      if (optional || preset !== undefined) continue;
      const message = `${label} needs a default, because nobody is asked when the report is due`;
      context.addIssue({ code: 'custom', path: ['parameters'], message });
    }
  }),
);

/** What a preview needs of a mail that is still being written. */
export const mailDraft = autoMailFields.pick({ mailFormat: true, attachments: true }).extend({
  ...splitFields.shape,
  mailTo: addressesInput('Mail To').catch([]),
  mailSubject: z.string().max(500).default(''),
  mailBody: z.string().max(20_000).default(''),
});

export type MailDraft = z.infer<typeof mailDraft>;

export const autoMailReport = autoMailDefinition.extend({
  ...reportFields,
  /** Those of `mailGroupIds`. One that was deleted has no name. Only active members are counted. */
  mailGroups: z.array(
    z.object({ id: z.string(), name: z.string().nullable(), memberCount: z.number().int() }),
  ),
  /** Its oldest unfinished delivery, if it has a condition or its recipients come from the data. */
  openDelivery: period
    .extend({ id: z.string(), status: deliveryStatus, waitDeadline: instant.nullable() })
    .nullable(),
  lastRun: instant.nullable(),
  /** The status of the latest delivery. */
  lastStatus: z.string().nullable(),
  /** That delivery, with what its status does not tell. */
  lastDelivery: caveats.extend({ id: z.string() }).nullable(),
  /** The next slot that will send it. One whose period has had its delivery is passed over. */
  nextRun: instant.nullable(),
});
export type AutoMailReport = z.infer<typeof autoMailReport>;

export const autoMailVersion = autoMailDefinition.extend(versionFields);

/** Takes an address off every schedule. A report that would have no recipient left is paused. */
export const removeRecipient = z.object({ address: line('An address is required', 254) });
export const recipientRemoval = z.object({
  changed: z.array(z.string()),
  paused: z.array(z.string()),
  /** Their recipients come from the data or from groups, which this cannot change. All three hold names. */
  notChanged: z.array(z.string()),
});
export type RecipientRemoval = z.infer<typeof recipientRemoval>;

export function recipientsOf(
  report: Pick<AutoMailDefinition, 'mailTo' | 'mailCc' | 'mailBcc'>,
): string[] {
  const byKey = new Map<string, string>();
  for (const address of [...report.mailTo, ...report.mailCc, ...report.mailBcc])
    if (!byKey.has(address.toLowerCase())) byKey.set(address.toLowerCase(), address);
  return [...byKey.values()];
}
