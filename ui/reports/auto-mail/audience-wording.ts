// Who gets a report, in words.
import {
  type AutoMailDefinition,
  type AutoMailReport,
  recipientsOf,
} from '../../../contracts/auto-mail.ts';
import type { Audience } from '../../../contracts/rehearsals.ts';
import { isFromData, type SplitDefinition } from '../../../contracts/splits.ts';
import { formatCount, formatSome } from '../../components/format.ts';

const NAMES_SHOWN = 3;

export type MailGroup = AutoMailReport['mailGroups'][number];

export const DELETED_GROUP = 'A deleted group';

/** "Sales (12 members)". */
export function describeGroup({ name, memberCount }: MailGroup): string {
  return name === null ? DELETED_GROUP : `${name} (${formatCount(memberCount, 'member')})`;
}

/** "Everyone in the column email, one mail for each customer, copies to rep_email". */
export function describeDataSplit(split: Partial<SplitDefinition>): string {
  const { burstColumn, burstKeyColumn, burstCcColumn } = split;
  const parts = [
    burstColumn ? `Everyone in the column ${burstColumn}` : 'Everyone in the data',
    burstKeyColumn && `one mail for each ${burstKeyColumn}`,
    burstCcColumn && `copies to ${burstCcColumn}`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** Empty for a report that goes only to destinations. */
export function describeRecipients(report: AutoMailReport): string {
  if (isFromData(report)) return describeDataSplit(report);
  const names = [...report.mailGroups.map(describeGroup), ...recipientsOf(report)];
  const listed = formatSome(names, NAMES_SHOWN);
  return report.burstColumn ? `${listed}, each with their own rows` : listed;
}

type Conditions = Pick<AutoMailDefinition, 'skipWhenEmpty' | 'onlyWhenChanged' | 'waitUntil'>;

/** What holds a scheduled delivery back. Empty for a report that neither waits nor is an alert. */
export function describeConditions(report: Conditions): string {
  const { skipWhenEmpty, onlyWhenChanged, waitUntil } = report;
  const change = skipWhenEmpty ? 'Only new results that have rows' : 'Only new results';
  const parts = [
    onlyWhenChanged && change,
    waitUntil && `Waits up to ${formatCount(waitUntil.hours, 'hour')} for its condition`,
  ];
  return parts.filter(Boolean).join('. ');
}

export function describeMails({ mailCount, recipientCount }: Audience): string {
  return `${formatCount(mailCount, 'mail')} to ${formatCount(recipientCount, 'recipient')}`;
}

/** "This sends 1,243 mails to 1,310 recipients." */
export function describeCount(audience: Audience, report: AutoMailReport): string {
  const { mailCount, recipientCount, destinations } = audience;
  const places = destinations.length > 0 && formatCount(destinations.length, 'destination');
  if (mailCount === 0 || recipientCount === 0)
    return places ? `This sends no mail, and goes to ${places}.` : 'This sends no mail.';
  const mails = describeMails(audience);
  const all = places ? `${mails}, and goes to ${places}` : mails;
  if (!report.skipWhenEmpty || isFromData(report)) return `This sends ${all}.`;
  // The query has not run, so nobody knows whether there will be rows.
  return report.burstColumn ? `This sends up to ${all}.` : `If there are rows, this sends ${all}.`;
}

/** Only admins learn how many. */
export function unmatchedWarning(count: number | null): string {
  return `${count === null ? 'Some rows' : formatCount(count, 'row')} would reach nobody.`;
}

export function barredWarning(count: number): string {
  const addresses = formatCount(count, 'address is', 'addresses are');
  return `${addresses} outside MAIL_ALLOWED_DOMAINS, and would get nothing.`;
}
