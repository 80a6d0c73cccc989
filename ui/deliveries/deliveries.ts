import type { Delivery, DeliveryTrigger } from '../../contracts/deliveries.ts';
import { formatNumber } from '../components/format.ts';
import { isUnderWay } from '../reports/runs/useWatchedRuns.ts';

export const DELIVERIES = 'auto-mail/deliveries';

export const TRIGGERS: Record<DeliveryTrigger, string> = {
  schedule: 'Scheduled',
  manual: 'Run Now',
  resend: 'Resent',
  test: 'Test',
};

/** How soon to ask again about these deliveries. The scheduler can add one at any time. */
export function refreshInterval(deliveries: Delivery[]): number {
  const all = deliveries.flatMap((delivery) => [delivery, ...delivery.resends]);
  return all.some(isUnderWay) ? 1000 : 10_000;
}

export function pageOf({ id }: { id: string }): string {
  return `/auto-mail/deliveries/${encodeURIComponent(id)}`;
}

export function originOf({ trigger, requestedBy }: Delivery): string {
  return trigger === 'schedule' ? TRIGGERS.schedule : `${TRIGGERS[trigger]} by ${requestedBy}`;
}

/** `null` where the recipients are hidden, because they would tell who had rows. */
export function reachedOf({ recipients, counts }: Delivery): string | null {
  if (counts) return `${formatNumber(counts.sent)} of ${formatNumber(counts.recipients)}`;
  if (recipients.length === 0) return null;
  const reached = recipients.filter(({ status, outbox }) => status === 'sent' && !outbox);
  return `${reached.length} of ${recipients.length}`;
}
