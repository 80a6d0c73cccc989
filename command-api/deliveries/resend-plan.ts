import { createHash } from 'node:crypto';
import { recipientsOf } from '../../contracts/auto-mail.ts';
import type { Reach } from '../../contracts/deliveries.ts';
import { conflict } from '../../contracts/errors.ts';
import { resendMessages, type ResendPlan } from '../../contracts/resend.ts';
import { isNewTo, loadReach } from '../../core/deliveries/reach.ts';
import { onReportList } from '../../core/deliveries/requests.ts';
import { loadVersions, queryChanged } from '../../core/deliveries/versions.ts';
import type { Api } from '../api.ts';
import type { Asking } from '../http/route.ts';
import type { ResendSubject } from './guard.ts';
import { queryCauses } from './query-causes.ts';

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

async function hasSameQuery(api: Api, subject: ResendSubject): Promise<boolean> {
  const { asked } = await loadVersions(api, subject.series[0] ?? subject.delivery);
  return asked !== null && !queryChanged(asked.definition, subject.report.definition);
}

/** Of these addresses: those who are owed the mail, or else whose mail is in the outbox, or all. */
function neediest(addresses: string[], states: Map<string, Reach['state']>): Set<string> {
  const groups = ['owed', 'outbox'].map((state) =>
    addresses.filter((address) => states.get(address) === state),
  );
  return new Set(groups.find((group) => group.length > 0) ?? addresses);
}

/** What the dialog shows, and what a resend then does. */
export async function planResend(
  asking: Pick<Asking, 'api' | 'caller'>,
  subject: ResendSubject,
): Promise<ResendPlan> {
  checkResendable(subject);
  const { api } = asking;
  const { report, series } = subject;
  const { reach, corrections } = await loadReach(api, series, report);
  const states = new Map(reach.map(({ address, state }) => [address.toLowerCase(), state]));
  const corrected = corrections.length > 0 && (await hasSameQuery(api, subject)) ? corrections : [];
  const defaults = neediest([...ownDefaults(subject), ...corrected], states);
  const someoneLacksIt = reach.some(({ state }) => state === 'owed' || state === 'maybe_owed');
  const isNew = isNewTo(series);
  const queryCauseOf = await queryCauses(asking, subject);
  const plan = {
    version: report.version,
    burstColumn: report.definition.burstColumn,
    recipients: recipientsOf(report.definition).map((address) => {
      const state = states.get(address.toLowerCase()) ?? 'new';
      const isDefault = defaults.has(address.toLowerCase());
      const isSuggested = someoneLacksIt ? state === 'owed' : isDefault;
      const queryCause = queryCauseOf(address);
      return { address, state, isNew: isNew(address), isDefault, isSuggested, queryCause };
    }),
  };
  return { ...plan, confirm: createHash('sha256').update(JSON.stringify(plan)).digest('hex') };
}
