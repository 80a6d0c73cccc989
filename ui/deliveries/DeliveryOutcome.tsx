import { Alert, type AlertColor } from '@mui/material';
import type { ReactElement } from 'react';
import { Link } from 'react-admin';
import {
  type Delivery,
  deliveryMessages,
  type DeliveryStatus,
  OUTBOX_PHRASES,
} from '../../contracts/deliveries.ts';
import { splitMessages } from '../../contracts/splits.ts';
import { allRowsOf } from '../reports/runs/row-counts.ts';
import { describeRun } from '../reports/runs/run-values.ts';
import { useDeclared } from '../reports/runs/ValuesLine.tsx';
import { pageOf, reachedOf } from './deliveries.ts';

const VALUE_LENGTH = 40;

const SEVERITIES: Partial<Record<DeliveryStatus, AlertColor>> = {
  sent: 'success',
  skipped: 'info',
  failed: 'error',
};

function severityOf({ status, outbox, hasUnmatchedRows, counts }: Delivery): AlertColor {
  const hasCaveat =
    status !== 'failed' && (outbox !== null || hasUnmatchedRows || Boolean(counts?.flawed));
  return hasCaveat ? 'warning' : (SEVERITIES[status] ?? 'warning');
}

function whySkipped(delivery: Delivery): string {
  const { rowCount, recipients, hasUnmatchedRows } = delivery;
  if (delivery.isUnchanged) return `${deliveryMessages.unchanged}, so nothing was sent.`;
  if (rowCount !== null && allRowsOf(delivery) === 0)
    return 'There were no rows, so no mail was sent.';
  // With no rows of their own, or taken off the report: only admins can always tell which.
  const reasons = new Set(recipients.flatMap(({ error }) => error ?? []));
  if (hasUnmatchedRows || reasons.size !== 1) return 'No mail was sent.';
  return `No mail was sent. ${[...reasons].join()}.`;
}

function newsOfDestinations({ destinations }: Delivery): string {
  if (destinations.length === 0) return '';
  const reached = destinations.filter(({ status }) => status === 'sent');
  return `Destinations reached: ${reached.length} of ${destinations.length}. `;
}

function newsOf(delivery: Delivery): string {
  const { status, outbox, error, destinations } = delivery;
  if (status === 'skipped') return whySkipped(delivery);
  if (status === 'retrying') return 'Not everyone has it yet. It will be tried again.';
  if (status === 'failed' || status === 'missed') {
    return `${error?.replace(/\.$/, '') ?? 'It failed'}.`;
  }
  if (outbox) {
    const mailFailed = status === 'partial' && destinations.every((each) => each.status === 'sent');
    const opening = mailFailed ? 'It failed for some recipients. The rest' : 'The mail';
    return `${opening} ${OUTBOX_PHRASES[outbox]}.`;
  }
  const reached = reachedOf(delivery);
  if (reached) return `Recipients reached: ${reached}.`;
  // It may have gone to destinations alone.
  if (destinations.length > 0) return '';
  return status === 'sent' ? 'It was sent to those who had rows.' : 'Not everyone got it.';
}

interface Props {
  delivery: Delivery;
  onClose: () => void;
}

/** The banner that tells how a delivery started by hand went. */
export function DeliveryOutcome({ delivery, onClose }: Props): ReactElement {
  const { hasUnmatchedRows, unmatchedRows } = delivery;
  const flawed = delivery.counts?.flawed ?? 0;
  const declared = useDeclared({ kind: 'auto_mail', run: delivery });
  return (
    <Alert severity={severityOf(delivery)} onClose={onClose}>
      <strong>{delivery.reportName}</strong>, {describeRun(delivery, declared, VALUE_LENGTH)}.{' '}
      {newsOf(delivery)} {newsOfDestinations(delivery)}
      {hasUnmatchedRows && `${deliveryMessages.unmatched(unmatchedRows)} `}
      {flawed > 0 && `${splitMessages.flawed(flawed)} `}
      <Link to={pageOf(delivery)} underline="always">
        View delivery
      </Link>
    </Alert>
  );
}
