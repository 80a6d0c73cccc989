import { recipientsOf } from '../../contracts/auto-mail.ts';
import type { Reach } from '../../contracts/deliveries.ts';
import type { AutoMail } from '../reports.ts';
import { onReportList } from './requests.ts';
import { type DeliveryState, isPending, type RecipientState } from './state.ts';

/** A delivery that is no resend, and then every resend that goes back to it, oldest first. */
export type Series = DeliveryState[];

type Outcome = RecipientState & { deliveryId: string };

/** The best that happened to an address. If it has no mail, the latest outcome says why. */
function standing(outcomes: Outcome[], latest: Outcome, isListed: boolean): Reach {
  const { address } = latest;
  const as = (state: Reach['state'], { deliveryId }: Outcome): Reach => ({
    address,
    state,
    deliveryId,
  });
  const sent = outcomes.find(({ status, outbox }) => status === 'sent' && !outbox);
  if (sent) return as('sent', sent);
  const pending = outcomes.find(isPending);
  if (pending) return as('under_way', pending);
  if (latest.outbox) return as('outbox', latest);
  if (latest.noRows) return as('no_rows', latest);
  return as(isListed ? 'owed' : 'removed', latest);
}

function outcomesByAddress(series: Series): Map<string, Outcome[]> {
  const byAddress = new Map<string, Outcome[]>();
  for (const { id: deliveryId, recipients } of series) {
    for (const recipient of recipients) {
      const key = recipient.address.toLowerCase();
      const outcomes = byAddress.get(key) ?? [];
      outcomes.push({ ...recipient, deliveryId });
      byAddress.set(key, outcomes);
    }
  }
  return byAddress;
}

/**
 * Who has the mail by now. When an address left the report without it and another has joined, that
 * is how a corrected address looks, so the new one is owed the mail in its place.
 */
export function reachOf(series: Series, report: AutoMail): Reach[] {
  const isListed = report.deleted ? () => false : onReportList(report);
  const byAddress = outcomesByAddress(series);
  const reach = [...byAddress].flatMap(([address, outcomes]) => {
    const latest = outcomes.at(-1);
    return latest ? standing(outcomes, latest, isListed(address)) : [];
  });

  const firstRecipients = series[0]?.recipients.length ?? 0;
  const lost = reach.slice(0, firstRecipients).filter(({ state }) => state === 'removed');
  const successors = reach.slice(firstRecipients).filter(({ state }) => state !== 'removed');
  if (report.deleted || successors.length >= lost.length) return reach;
  const joined = recipientsOf(report.definition).filter(
    (address) => !byAddress.has(address.toLowerCase()),
  );
  return [
    ...reach,
    ...joined.map((address): Reach => ({ address, state: 'owed', deliveryId: null })),
  ];
}

/** Whether someone on the report still waits for the mail. */
export function isOutstanding(reach: Reach[]): boolean {
  return reach.some(({ state }) => state === 'owed' || state === 'under_way');
}
