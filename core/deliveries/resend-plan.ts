import { createHash } from 'node:crypto';
import { may, type Person } from '../../contracts/access.ts';
import { recipientsOf } from '../../contracts/auto-mail.ts';
import type { Reach } from '../../contracts/deliveries.ts';
import { conflict } from '../../contracts/errors.ts';
import { resendMessages, type ResendPlan } from '../../contracts/resend.ts';
import { isFromData } from '../../contracts/splits.ts';
import { tellsWhoHadRows } from '../../domain/delivery-state.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import { loadVersions, queryChanged } from '../reports/versions.ts';
import { withMembers } from './members.ts';
import { isNewTo, loadReach, type Series } from './reach.ts';
import { onReportList } from './requests.ts';
import { planFromData } from './resend-from-data.ts';
import {
  type Parts,
  planDestinations,
  queryCauses,
  type ResendSubject,
  storedRows,
} from './resend-rows.ts';

/**
 * Asked of someone who may run the report. Where mail goes only to those who have rows, a resend
 * tells who they are: by its outcome for one address, or by whom it goes to unless others are chosen.
 */
export function mayResend(person: Person, series: Series, { definition }: AutoMail): boolean {
  const skipsSomeToday =
    definition.burstColumn !== null && (definition.skipWhenEmpty || isFromData(definition));
  return may(person, 'seeSplitDeliveries') || !(skipsSomeToday || series.some(tellsWhoHadRows));
}

function checkResendable({ delivery, report }: ResendSubject): void {
  if (report.deleted) throw conflict('report_deleted', resendMessages.reportDeleted);
  if (delivery.trigger === 'test') throw conflict('is_test', resendMessages.isTest);
  if (!delivery.finishedAt) throw conflict('unfinished', resendMessages.unfinished);
}

/** Those of the delivery's own recipients whom it failed, or else all of them. */
function ownDefaults({ delivery, report }: ResendSubject): string[] {
  const isListed = onReportList(report);
  const own = delivery.recipients.filter(({ address }) => isListed(address));
  const failed = own.filter(({ status, noRows }) => status !== 'sent' && !noRows);
  return (failed.length > 0 ? failed : own).map(({ address }) => address.toLowerCase());
}

async function hasSameQuery(core: Core, subject: ResendSubject): Promise<boolean> {
  const { asked } = await loadVersions(core, subject.series[0] ?? subject.delivery);
  return asked !== null && !queryChanged(asked.definition, subject.report.definition);
}

/** Of these addresses: those who are owed the mail, or else whose mail is in the outbox, or all. */
function neediest(addresses: string[], states: Map<string, Reach['state']>): Set<string> {
  const groups = ['owed', 'outbox'].map((state) =>
    addresses.filter((address) => states.get(address) === state),
  );
  return new Set(groups.find((group) => group.length > 0) ?? addresses);
}

async function planListed(core: Core, by: Person, subject: ResendSubject): Promise<Parts> {
  const { delivery, report, series } = subject;
  const stored = await storedRows(core, delivery, report);
  const { reach, corrections } = await loadReach(core, series, report);
  const states = new Map(reach.map(({ address, state }) => [address.toLowerCase(), state]));
  const corrected =
    corrections.length > 0 && (await hasSameQuery(core, subject)) ? corrections : [];
  const own = delivery.groupFault ? [...states.keys()] : ownDefaults(subject);
  const planned = await planDestinations(core, subject, stored);
  const someoneLacksIt = reach.some(({ state }) => state === 'owed' || state === 'maybe_owed');
  const somethingLacksIt = planned.some(({ isDefault }) => isDefault);
  // Those who have their mail do not get it again because a destination failed.
  const defaults = neediest(
    [...own, ...corrected].filter((address) => !somethingLacksIt || states.get(address) !== 'sent'),
    states,
  );
  const isRepeat =
    !someoneLacksIt && !somethingLacksIt && !reach.some(({ state }) => state === 'outbox');
  const isNew = isNewTo(series);
  const queryCauseOf = await queryCauses(core, by, subject, stored);
  return {
    recipients: recipientsOf(report.definition).map((address) => {
      const state = states.get(address.toLowerCase()) ?? 'new';
      const isDefault = defaults.has(address.toLowerCase());
      const isSuggested = someoneLacksIt ? state === 'owed' : isDefault;
      const queryCause = queryCauseOf(address);
      return { address, state, isNew: isNew(address), isDefault, isSuggested, queryCause };
    }),
    destinations: planned.map((each) => ({
      ...each,
      isDefault: each.isDefault || (isRepeat && each.state !== 'new'),
    })),
    fromData: null,
  };
}

/** What the dialog shows, and what a resend then does. */
export async function planResend(
  core: Core,
  by: Person,
  asked: ResendSubject,
): Promise<ResendPlan> {
  checkResendable(asked);
  const subject = { ...asked, report: await withMembers(core, asked.report) };
  const { version, definition } = subject.report;
  const parts = isFromData(definition)
    ? await planFromData(core, subject)
    : await planListed(core, by, subject);
  const plan = { version, burstColumn: definition.burstColumn, ...parts };
  return { ...plan, confirm: createHash('sha256').update(JSON.stringify(plan)).digest('hex') };
}
