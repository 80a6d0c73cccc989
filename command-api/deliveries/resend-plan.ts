import { createHash } from 'node:crypto';
import { recipientsOf } from '../../contracts/auto-mail.ts';
import type { Reach } from '../../contracts/deliveries.ts';
import { conflict } from '../../contracts/errors.ts';
import { type QueryCause, resendMessages, type ResendPlan } from '../../contracts/resend.ts';
import { reachOf } from '../../core/deliveries/reach.ts';
import { onReportList } from '../../core/deliveries/requests.ts';
import { loadVersions, splitChanged } from '../../core/deliveries/versions.ts';
import type { Api } from '../api.ts';
import type { ResendSubject } from './guard.ts';

type State = Reach['state'] | null;

/** A resend goes, unless others are chosen, to the first of these groups that has anyone. */
const DEFAULT_GROUPS: State[][] = [['owed'], ['outbox'], ['sent', 'no_rows', 'under_way']];

function checkResendable({ delivery, report }: ResendSubject): void {
  if (report.deleted) throw conflict('report_deleted', resendMessages.reportDeleted);
  if (delivery.trigger === 'test') throw conflict('is_test', resendMessages.isTest);
  if (!delivery.finishedAt) throw conflict('unfinished', resendMessages.unfinished);
}

/** Tells, for an address, why the delivery's stored rows will not do. */
async function queryCauses(
  api: Api,
  { delivery, report, series }: ResendSubject,
): Promise<(address: string) => QueryCause | null> {
  const { result, burst, skipsEmpty } = delivery;
  if (!result || !(await api.files.stat(result.fileId))) return () => 'not_stored';
  const { asked } = await loadVersions(api, delivery);
  if (!asked || splitChanged(asked.definition, report.definition)) return () => 'split';
  if (!burst) return () => (skipsEmpty && result.rowCount === 0 ? 'empty' : null);

  // A resend to a few shares its rows with an earlier delivery, which found who has none.
  const idle = new Set(
    series
      .filter((each) => each.result?.fileId === result.fileId)
      .flatMap(({ recipients }) => recipients.filter(({ noRows }) => noRows))
      .map(({ address }) => address.toLowerCase()),
  );
  const wasListed = onReportList(asked);
  return (address) => {
    if (!wasListed(address)) return 'new_address';
    return idle.has(address.toLowerCase()) ? 'empty' : null;
  };
}

/** What the dialog shows, and what a resend then does. */
export async function planResend(api: Api, subject: ResendSubject): Promise<ResendPlan> {
  checkResendable(subject);
  const { report, series } = subject;
  const reach = reachOf(series, report);
  const states = new Map(reach.map(({ address, state }) => [address.toLowerCase(), state]));
  const listed = recipientsOf(report.definition).map((address) => ({
    address,
    state: states.get(address.toLowerCase()) ?? null,
  }));
  const defaults = DEFAULT_GROUPS.find((group) =>
    listed.some(({ state }) => group.includes(state)),
  );
  const queryCauseOf = await queryCauses(api, subject);
  const plan = {
    version: report.version,
    burstColumn: report.definition.burstColumn,
    recipients: listed.map(({ address, state }) => ({
      address,
      state,
      isDefault: defaults?.includes(state) ?? false,
      queryCause: queryCauseOf(address),
    })),
  };
  return { ...plan, confirm: createHash('sha256').update(JSON.stringify(plan)).digest('hex') };
}
