import type { ReactElement, ReactNode } from 'react';
import { DataTable, Link } from 'react-admin';
import type { Delivery, Reach } from '../../contracts/deliveries.ts';
import { withQuery } from '../api/request.ts';
import { formatDateTime } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { StatusChip, type Tone } from '../components/StatusChip.tsx';
import { PlainTable } from '../lists/tables.tsx';
import { Downloads } from '../reports/runs/Downloads.tsx';
import { pageOf } from './deliveries.ts';
import { DeliveryChip } from './DeliveryChip.tsx';
import { useOutcomeColumns } from './outcome-columns.tsx';

const STATES: Record<Reach['state'], { label: string; tone: Tone }> = {
  sent: { label: 'Has it', tone: 'success' },
  outbox: { label: 'In outbox', tone: 'warning' },
  under_way: { label: 'Under way', tone: 'info' },
  owed: { label: 'Does not have it', tone: 'error' },
  maybe_owed: { label: 'Does not have it', tone: 'warning' },
  new: { label: 'Does not have it', tone: 'neutral' },
  no_rows: { label: 'Had no rows', tone: 'neutral' },
  unchanged: { label: 'Nothing had changed', tone: 'neutral' },
  removed: { label: 'No longer on the report', tone: 'neutral' },
};

type Recipient = Delivery['recipients'][number];

const RecipientCol = DataTable.Col<Recipient>;
const ResendCol = DataTable.Col<Delivery['resends'][number]>;
const ReachCol = DataTable.Col<Reach>;

interface FilesProps {
  delivery: Delivery;
  of: { recipient: string } | { mail: number };
}

/** In a delivery that was split by recipient, each has files of their own. */
export function OwnFiles({ delivery, of: whose }: FilesProps): ReactElement {
  const own = (url: string | null): string | null => url && withQuery(url, whose);
  const { downloadUrl, excelUrl, pdfUrl } = delivery;
  const files = { downloadUrl: own(downloadUrl), excelUrl: own(excelUrl), pdfUrl: own(pdfUrl) };
  return <Downloads run={{ ...delivery, ...files }} />;
}

export function statusCell({ status, outbox }: Recipient): ReactElement {
  return <DeliveryChip of={{ status, outbox: outbox ? 'all' : null }} />;
}

export function Recipients({ delivery }: { delivery: Delivery }): ReactElement {
  const columns = useOutcomeColumns<Recipient>({
    label: 'Address',
    name: ({ address }) => address,
    status: statusCell,
    reason: ({ error }) => error,
  });
  const ownFiles = delivery.unmatchedRows !== null && delivery.downloadUrl && (
    <RecipientCol
      label="Their Files"
      align="right"
      className="nowrap"
      render={({ address }) => <OwnFiles delivery={delivery} of={{ recipient: address }} />}
    />
  );
  return (
    <Panel title="Recipients">
      <PlainTable label="Recipients" rows={delivery.recipients}>
        {columns}
        {ownFiles}
      </PlainTable>
    </Panel>
  );
}

export function Resends({ delivery: { resends } }: { delivery: Delivery }): ReactNode {
  if (resends.length === 0) return null;
  return (
    <Panel title="Resends">
      <PlainTable label="Resends" rows={resends}>
        <ResendCol
          label="Requested"
          width="35%"
          render={(resend) => <Link to={pageOf(resend)}>{formatDateTime(resend.requestedAt)}</Link>}
        />
        <ResendCol label="Status" width="30%" render={(resend) => <DeliveryChip of={resend} />} />
        <ResendCol label="By" render={({ requestedBy }) => requestedBy} />
      </PlainTable>
    </Panel>
  );
}

function source({ deliveryId, state }: Reach, { id, resends }: Delivery): ReactElement | string {
  if (state === 'maybe_owed') return 'Added since, and may replace an address that left';
  if (deliveryId === null) return 'Added to the report since';
  if (deliveryId === id) return 'This delivery';
  return (
    <Link to={pageOf({ id: deliveryId })}>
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
  return (
    <Panel title="Who Has the Mail">
      <PlainTable label="Who Has the Mail" rows={reach}>
        <ReachCol label="Address" width="35%" render={({ address }) => address} />
        <ReachCol
          label="By Now"
          width="30%"
          render={({ state }) => <StatusChip status={state} {...STATES[state]} />}
        />
        <ReachCol label="From" render={(each) => source(each, delivery)} />
      </PlainTable>
    </Panel>
  );
}
