import { z } from 'zod';
import { addressesInput, addressMessages, senderInput } from './addresses.ts';
import { caveats } from './deliveries.ts';
import { instant, line, text } from './fields.ts';
import { documentFormat } from './layout.ts';
import { ownRowsMessages } from './own-rows.ts';
import {
  checkTemplates,
  instantReportFields,
  reportDefinition,
  reportFields,
  versionFields,
  withFirstQuery,
} from './reports.ts';
import { frequency, scheduleFields, withDayDefaults } from './schedule.ts';

export const autoMailMessages = {
  ...addressMessages,
  subjectRequired: 'Mail subject is required',
  bodyRequired: 'Mail body is required',
  burstWithCopies: 'CC and BCC cannot be used when each recipient gets only their own rows',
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
  mailSubject: z.string(),
  mailBody: z.string(),
  mailFormat,
  attachments: z.array(documentFormat),
  skipWhenEmpty: z.boolean(),
  /** Each address in `mailTo` gets only the rows whose value in this column is that address. */
  burstColumn: z.string().nullable(),
  schedule: frequency,
  scheduleTime: z.string(),
  dayOfWeek: z.number().int(),
  dayOfMonth: z.number().int(),
  quarterStartMonth: z.number().int(),
});
export type AutoMailDefinition = z.infer<typeof autoMailDefinition>;

export const autoMailFields = z.object({
  ...scheduleFields.shape,
  ...instantReportFields.shape,
  mailFrom: senderInput,
  mailTo: addressesInput('Mail To').refine((list) => list.length > 0, autoMailMessages.noRecipient),
  mailCc: addressesInput('CC').default([]),
  mailBcc: addressesInput('BCC').default([]),
  mailSubject: line(autoMailMessages.subjectRequired, 500),
  mailBody: text(autoMailMessages.bodyRequired, 20_000),
  mailFormat: mailFormat.default('text'),
  attachments: z
    .array(documentFormat)
    .transform((formats) => [...new Set(formats)])
    .default(['csv', 'xlsx']),
  skipWhenEmpty: z.boolean().default(false),
  burstColumn: z
    .string()
    .trim()
    .max(200)
    .nullish()
    .transform((name) => name || null),
});

/** A whole report. An edit is laid over the stored report, and the result is checked with this. */
export const autoMailInput = z.preprocess(
  (input) => withDayDefaults(withFirstQuery(input)),
  autoMailFields.superRefine((report, context) => {
    checkTemplates(report, ['fileName'], context);
    if (report.mailFormat === 'markdown')
      checkTemplates(report, ['mailSubject', 'mailBody'], context);
    for (const field of ['mailCc', 'mailBcc'] as const) {
      if (report.burstColumn && report[field].length > 0) {
        context.addIssue({
          code: 'custom',
          path: [field],
          message: autoMailMessages.burstWithCopies,
        });
      }
    }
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
export const mailDraft = autoMailFields
  .pick({ mailFormat: true, attachments: true, burstColumn: true })
  .extend({
    mailTo: addressesInput('Mail To').catch([]),
    mailSubject: z.string().max(500).default(''),
    mailBody: z.string().max(20_000).default(''),
  });

export type MailDraft = z.infer<typeof mailDraft>;

export const autoMailReport = autoMailDefinition.extend({
  ...reportFields,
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
});
export type RecipientRemoval = z.infer<typeof recipientRemoval>;

export function recipientsOf(
  report: Pick<AutoMailDefinition, 'mailTo' | 'mailCc' | 'mailBcc'>,
): string[] {
  const addresses = [...report.mailTo, ...report.mailCc, ...report.mailBcc];
  const keys = addresses.map((address) => address.toLowerCase());
  return addresses.filter((address, index) => keys.indexOf(address.toLowerCase()) === index);
}
