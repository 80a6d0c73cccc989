// A report as the dialog and the editor hold it, and what they send.
import { z } from 'zod';
import {
  type AutoMailDefinition,
  autoMailInput,
  USUAL_DELIVERY,
} from '../../../contracts/auto-mail.ts';
import { DEFAULT_CSV, hasNoLayout, plainSection } from '../../../contracts/layout.ts';
import { DEFAULT_RANGE_DAYS } from '../../../contracts/limits.ts';
import {
  DEFAULT_DATA_SOURCE,
  type InstantReport,
  instantReportInput,
  type ReportDefinition,
  type ReportKind,
} from '../../../contracts/reports.ts';
import { SCHEDULE_DEFAULTS } from '../../../contracts/schedule.ts';
import { isFromData } from '../../../contracts/splits.ts';
import { changedZone } from '../../../contracts/time-zones.ts';
import { chosenFolder } from '../../folders/folder-choice.ts';
import { tidyParameters } from './parameter-drafts.ts';

const ADDRESS_FIELDS = ['mailTo', 'mailCc', 'mailBcc'] as const;
type AddressField = (typeof ADDRESS_FIELDS)[number];

/** Either kind of report. Its addresses may be typed text already. */
export type Draft = ReportDefinition &
  Partial<Omit<AutoMailDefinition, AddressField> & Record<AddressField, string | string[]>> & {
    /** Where a new report goes. */
    folderId?: string | null;
    /** Those on whose account a new report starts paused. It is not sent. */
    pausedFor?: string[];
  };

export type ReportValues = Draft & { isActive: boolean; reason: string };

export function blankDefinition(timeZone: string): ReportDefinition {
  return {
    name: '',
    query: '',
    dataSourceId: DEFAULT_DATA_SOURCE,
    timeZone,
    locked: false,
    parameters: [],
    maxRangeDays: DEFAULT_RANGE_DAYS,
    chart: null,
    description: '',
    sections: [plainSection('')],
    locale: null,
    csv: DEFAULT_CSV,
    fileName: null,
  };
}

/** Whether the report has sections or a layout, which the dialog cannot show. */
export function needsEditor({ sections }: Pick<ReportDefinition, 'sections'>): boolean {
  return sections.length > 1 || sections.some((each) => each.title !== '' || !hasNoLayout(each));
}

/** A scheduled report around a query. One that already has a name also gets a subject and body. */
export function scheduled(report: ReportDefinition): AutoMailDefinition {
  const isDocument = needsEditor(report);
  const period = isDocument ? '{{period}}' : '{{start_date}} to {{end_date}}';
  return {
    ...report,
    ...SCHEDULE_DEFAULTS,
    schedule: isDocument ? 'Monthly' : 'Daily',
    mailFrom: '',
    mailTo: [],
    mailCc: [],
    mailBcc: [],
    mailSubject: report.name && `{{report_name}}, ${period}`,
    mailBody: report.name && `Here is {{report_name}} for ${period}.`,
    mailFormat: 'markdown',
    // A CSV file has none of a document's layout.
    attachments: isDocument ? ['pdf', 'xlsx'] : ['csv', 'xlsx'],
    skipWhenEmpty: false,
    ...USUAL_DELIVERY,
  };
}

/** Addresses are typed as text, which the contract reads. */
export function valuesOf(report: Draft): ReportValues {
  const values = { isActive: true, reason: '', ...report };
  for (const field of ADDRESS_FIELDS) {
    const addresses = values[field];
    if (Array.isArray(addresses)) values[field] = addresses.join(', ');
  }
  return values;
}

/** These keep what was typed while they are out of use and hidden, but it is not sent. */
export function unusedColumns({ burstRecipients }: Draft): Partial<Draft> {
  if (!burstRecipients || isFromData({ burstRecipients })) return {};
  return { burstKeyColumn: null, burstCcColumn: null };
}

/** What the contract checks. `usualLocale` is the server's, which a copy must go on following. */
export function inputOf(
  values: ReportValues,
  editing: InstantReport | undefined,
  usualLocale: string | undefined,
): object {
  const locale = values.locale?.trim() || null;
  return {
    ...values,
    ...unusedColumns(values),
    locale: !editing && locale === usualLocale ? null : locale,
    timeZone: changedZone(values.timeZone, editing?.timeZone),
    parameters: tidyParameters(values.parameters),
  };
}

interface Saving {
  schema: z.ZodType<object>;
  success: string;
  failure?: string;
}

const placed = chosenFolder.extend({ dataSourceId: z.string().min(1, 'Choose a data source') });

/**
 * The contract of this kind of report, and the words for how saving it ended. Only that of a new
 * report lets `folderId` through: in an edit, a stale one would move the report back.
 */
export function savingOf(kind: ReportKind, isNew: boolean): Saving {
  const verb = isNew ? 'create' : 'update';
  const contract: z.ZodType<object> = kind === 'auto_mail' ? autoMailInput : instantReportInput;
  const schema = isNew ? contract.and(placed) : contract;
  if (kind === 'auto_mail') return { schema, success: `Report ${verb}d successfully!` };
  return {
    schema,
    success: `Instant report ${verb}d successfully!`,
    failure: `Failed to ${verb} instant report. Please try again.`,
  };
}
