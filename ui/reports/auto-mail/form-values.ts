import type { AutoMailDefinition, FileFormat } from '../../../contracts/auto-mail.ts';
import type { ReportDefinition } from '../../../contracts/reports.ts';
import { SCHEDULE_DEFAULTS } from '../../../contracts/schedule.ts';

export const FORMAT_LABELS: Record<FileFormat, string> = { csv: 'CSV', xlsx: 'Excel' };

type AddressField = 'mailTo' | 'mailCc' | 'mailBcc';

/** Addresses are typed as comma-separated text, which the contract reads. */
export type FormValues = Omit<AutoMailDefinition, AddressField> &
  Record<AddressField | 'reason', string>;

export function formValuesOf(report: AutoMailDefinition): FormValues {
  return {
    ...report,
    mailTo: report.mailTo.join(', '),
    mailCc: report.mailCc.join(', '),
    mailBcc: report.mailBcc.join(', '),
    reason: '',
  };
}

/** A scheduled report around a query. One that already has a name also gets a subject and body. */
export function scheduled(report: ReportDefinition): AutoMailDefinition {
  return {
    ...report,
    ...SCHEDULE_DEFAULTS,
    schedule: 'Daily',
    mailFrom: '',
    mailTo: [],
    mailCc: [],
    mailBcc: [],
    mailSubject: report.name && '{{report_name}}, {{start_date}} to {{end_date}}',
    mailBody: report.name && 'Here is {{report_name}} for {{start_date}} to {{end_date}}.',
    attachments: ['csv', 'xlsx'],
    skipWhenEmpty: false,
    burstColumn: null,
  };
}
