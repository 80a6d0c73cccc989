import Alert, { type AlertColor } from '@mui/material/Alert';
import Link from '@mui/material/Link';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router';
import type { Delivery, DeliveryStatus } from '../../../../contracts/deliveries.ts';
import { useConfig } from '../../../api/useApi.ts';
import { formatPeriod } from '../../range/period.ts';
import { pageOf, reachOf } from './deliveries.ts';

const SEVERITIES: Partial<Record<DeliveryStatus, AlertColor>> = {
  sent: 'success',
  skipped: 'info',
  failed: 'error',
};

function newsOf(delivery: Delivery, isOutbox: boolean): string {
  if (delivery.status === 'skipped') return 'There were no rows, so no mail was sent.';
  if (delivery.status === 'retrying') return 'Not everyone has it yet. It will be tried again.';
  if (delivery.status === 'failed') return `${delivery.error?.replace(/\.$/, '') ?? 'It failed'}.`;
  if (isOutbox) return 'The mail is in the outbox.';
  const reach = reachOf(delivery);
  if (reach) return `Recipients reached: ${reach}.`;
  return delivery.status === 'sent' ? 'It was sent to those who had rows.' : 'Not everyone got it.';
}

interface Props {
  delivery: Delivery;
  onClose: () => void;
}

/** The banner that tells how a delivery started by hand went. */
export function DeliveryOutcome({ delivery, onClose }: Props): ReactElement {
  const isOutbox = useConfig()?.mail === 'outbox';
  return (
    <Alert severity={SEVERITIES[delivery.status] ?? 'warning'} onClose={onClose}>
      <strong>{delivery.reportName}</strong>, {formatPeriod(delivery)}. {newsOf(delivery, isOutbox)}{' '}
      <Link component={RouterLink} to={pageOf(delivery)} underline="always">
        View delivery
      </Link>
    </Alert>
  );
}
