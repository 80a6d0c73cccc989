import Link from '@mui/material/Link';
import type { ReactElement, ReactNode } from 'react';
import { Link as RouterLink } from 'react-router';
import type { Delivery, Reach } from '../../contracts/deliveries.ts';
import { type Column, DataTable } from '../components/DataTable.tsx';
import { formatDateTime } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import type { Tone } from '../components/tone.ts';
import { pageOf } from './deliveries.ts';
import { DeliveryChip } from './DeliveryChip.tsx';

const STATES: Record<Reach['state'], { label: string; tone: Tone }> = {
  sent: { label: 'Has it', tone: 'success' },
  outbox: { label: 'In outbox', tone: 'warning' },
  under_way: { label: 'Under way', tone: 'info' },
  owed: { label: 'Does not have it', tone: 'error' },
  maybe_owed: { label: 'Does not have it', tone: 'warning' },
  new: { label: 'Does not have it', tone: 'neutral' },
  no_rows: { label: 'Had no rows', tone: 'neutral' },
  removed: { label: 'No longer on the report', tone: 'neutral' },
};

const RESEND_COLUMNS: Column<Delivery['resends'][number]>[] = [
  {
    label: 'Requested',
    width: '35%',
    render: (resend) => (
      <Link component={RouterLink} to={pageOf(resend)}>
        {formatDateTime(resend.requestedAt)}
      </Link>
    ),
  },
  { label: 'Status', width: '30%', render: (resend) => <DeliveryChip of={resend} /> },
  { label: 'By', render: ({ requestedBy }) => requestedBy },
];

export function Resends({ delivery: { resends } }: { delivery: Delivery }): ReactNode {
  if (resends.length === 0) return null;
  return (
    <Panel title="Resends">
      <DataTable label="Resends" columns={RESEND_COLUMNS} rows={resends} />
    </Panel>
  );
}

function source({ deliveryId, state }: Reach, { id, resends }: Delivery): ReactElement | string {
  if (state === 'maybe_owed') return 'Added since, and may replace an address that left';
  if (deliveryId === null) return 'Added to the report since';
  if (deliveryId === id) return 'This delivery';
  return (
    <Link component={RouterLink} to={pageOf({ id: deliveryId })}>
      {resends.some((each) => each.id === deliveryId) ? 'A resend' : 'Another delivery'}
    </Link>
  );
}

/** Shown once a resend or an edit of the report makes it more than the delivery's own outcomes. */
export function WhoHasIt({ delivery }: { delivery: Delivery }): ReactNode {
  const { id, reach, resends } = delivery;
  const isNews = ({ deliveryId, state }: Reach): boolean =>
    state === 'removed' || (deliveryId !== id && state !== 'new');
  if (reach.length === 0 || (resends.length === 0 && !reach.some(isNews))) return null;
  const columns: Column<Reach>[] = [
    { label: 'Address', width: '35%', render: ({ address }) => address },
    {
      label: 'By Now',
      width: '30%',
      render: ({ state }) => <StatusChip status={state} {...STATES[state]} />,
    },
    { label: 'From', render: (each) => source(each, delivery) },
  ];
  return (
    <Panel title="Who Has the Mail">
      <DataTable label="Who Has the Mail" columns={columns} rows={reach} />
    </Panel>
  );
}
