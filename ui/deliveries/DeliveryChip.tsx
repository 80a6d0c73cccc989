import type { ReactElement } from 'react';
import type { Caveats } from '../../contracts/deliveries.ts';
import { StatusChip, toneOf } from '../components/StatusChip.tsx';

const IN_OUTBOX = { all: 'In outbox', some: 'Partly in outbox' };

type Props = { status: string; isUnchanged?: boolean } & Partial<Caveats>;

function labelOf({ status, outbox, hasUnmatchedRows }: Props): string {
  const word = status.charAt(0).toUpperCase() + status.slice(1);
  const parts = [
    outbox && status === 'sent' ? IN_OUTBOX[outbox] : word,
    outbox && status !== 'sent' && IN_OUTBOX[outbox].toLowerCase(),
    hasUnmatchedRows && 'rows unmatched',
  ];
  return parts.filter(Boolean).join(', ');
}

/** A delivery's status. It says "Sent" only of mail that went out, and is green only if all did. */
export function DeliveryChip({ of: delivery }: { of: Props }): ReactElement {
  const { status, outbox, hasUnmatchedRows } = delivery;
  if (delivery.isUnchanged) return <StatusChip status={status} label="Skipped, unchanged" />;
  if (!outbox && !hasUnmatchedRows) return <StatusChip status={status} />;
  const tone = toneOf(status) === 'error' ? 'error' : 'warning';
  return <StatusChip status={status} label={labelOf(delivery)} tone={tone} />;
}
