import type { AutoMailDefinition } from '../../../contracts/auto-mail.ts';
import { counted } from '../../../contracts/counted.ts';
import type { DataSource } from '../../../contracts/data-sources.ts';
import type { ReportDestination } from '../../../contracts/destinations.ts';
import { DEFAULT_CSV } from '../../../contracts/layout.ts';
import { DEFAULT_RANGE_DAYS } from '../../../contracts/limits.ts';
import { DEFAULT_DATA_SOURCE, type ReportDefinition } from '../../../contracts/reports.ts';
import {
  FORMAT_LABELS,
  MAIL_FORMAT_LABELS,
  SPLIT_RECIPIENT_LABELS,
} from '../../components/labels.ts';
import type { Names } from '../auto-mail/known-names.ts';
import { describeSchedule } from '../auto-mail/schedule-wording.ts';
import { parameterChanges } from './parameter-changes.ts';
import { type Change, describeCsv, type ReportNames, sectionChanges } from './section-changes.ts';

type Definition = ReportDefinition | AutoMailDefinition;

/** What is not worth listing for a new report. */
const USUAL: Record<string, string> = {
  'CSV Options': describeCsv(DEFAULT_CSV),
  'Mail Format': MAIL_FORMAT_LABELS.text,
  'Only when changed': 'No',
  'Who Gets a Mail': SPLIT_RECIPIENT_LABELS.listed,
  'Longest Date Range': counted(DEFAULT_RANGE_DAYS, 'day'),
};

function yesOrNo(flag: boolean): string {
  return flag ? 'Yes' : 'No';
}

/** As far as this person can name them. */
export interface MailNames {
  calendars?: Names;
  groups?: Names;
  destinations?: Names;
}

/** One that cannot be named goes by its id, so that a change to it still shows. */
function nameIn(names: Names, kind: string, id: string): string {
  return names?.get(id) ?? `${kind} ${id}`;
}

function destinationText({ destinationId, formats }: ReportDestination, names: Names): string {
  const name = nameIn(names, 'Destination', destinationId);
  if (formats.length === 0) return name;
  return `${name}: ${formats.map((format) => FORMAT_LABELS[format]).join(', ')}`;
}

function mailTexts(report: AutoMailDefinition, names: MailNames): Record<string, string> {
  const { calendarId, mailGroupIds, destinations, waitUntil } = report;
  const calendar =
    calendarId === null ? undefined : nameIn(names.calendars, 'Calendar', calendarId);
  return {
    Schedule: describeSchedule(report, calendar),
    'Mail From': report.mailFrom,
    'Mail To': report.mailTo.join('\n'),
    CC: report.mailCc.join('\n'),
    BCC: report.mailBcc.join('\n'),
    Groups: mailGroupIds.map((id) => nameIn(names.groups, 'Group', id)).join('\n'),
    Destinations: destinations.map((each) => destinationText(each, names.destinations)).join('\n'),
    'Mail Subject': report.mailSubject,
    'Mail Body': report.mailBody,
    'Mail Format': MAIL_FORMAT_LABELS[report.mailFormat],
    Attachments: report.attachments.map((format) => FORMAT_LABELS[format]).join(', '),
    'Skip when empty': yesOrNo(report.skipWhenEmpty),
    'Only when changed': yesOrNo(report.onlyWhenChanged),
    'Wait Until': waitUntil?.query ?? '',
    'Hours to Wait': waitUntil ? String(waitUntil.hours) : '',
    'Who Gets a Mail': SPLIT_RECIPIENT_LABELS[report.burstRecipients],
    'Split by Column': report.burstColumn ?? '',
    'Key Column': report.burstKeyColumn ?? '',
    'CC Column': report.burstCcColumn ?? '',
  };
}

function textsOf(report: Definition, names: MailNames): Record<string, string> {
  return {
    'Report Name': report.name,
    Description: report.description,
    ...('mailTo' in report && mailTexts(report, names)),
    'Data Source': report.dataSourceId,
    'Time Zone': report.timeZone,
    'Longest Date Range': counted(report.maxRangeDays, 'day'),
    Locale: report.locale ?? '',
    'File Name': report.fileName ?? '',
    'CSV Options': describeCsv(report.csv),
    Locked: yesOrNo(report.locked),
  };
}

/** Only admins can list the data sources, and a deleted one is no longer listed. */
function sourceName(id: string, sources: DataSource[]): string {
  const unnamed = id === DEFAULT_DATA_SOURCE ? 'The default data source' : 'Another data source';
  return sources.find((source) => source.id === id)?.name ?? unnamed;
}

/** The fields that differ, as text. Without an earlier definition, all that are set. */
export function changesBetween(
  earlier: Definition | undefined,
  later: Definition,
  sources: DataSource[],
  linked?: ReportNames,
  names: MailNames = {},
): Change[] {
  const old = earlier ? textsOf(earlier, names) : USUAL;
  const named = (id: string): string => id && sourceName(id, sources);
  const fields = Object.entries(textsOf(later, names))
    .map(([label, after]) => ({ label, before: old[label] ?? '', after }))
    .filter(({ before, after }) => before !== after)
    .map((change) =>
      change.label === 'Data Source'
        ? { ...change, before: named(change.before), after: named(change.after) }
        : change,
    );
  // As in the form, the queries follow the name.
  const place = fields.filter(({ label }) => ['Report Name', 'Description'].includes(label)).length;
  return fields.toSpliced(
    place,
    0,
    ...sectionChanges(earlier?.sections ?? [], later.sections, linked),
    ...parameterChanges(earlier?.parameters ?? [], later.parameters),
  );
}
