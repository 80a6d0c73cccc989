import type { ReactElement } from 'react';
import type { Delivery } from '../../contracts/deliveries.ts';
import { withQuery } from '../api/request.ts';
import { type Column, DataTable } from '../components/DataTable.tsx';
import { Panel } from '../components/Panel.tsx';
import { Downloads } from '../reports/results/Downloads.tsx';
import { DeliveryChip } from './DeliveryChip.tsx';

type Recipient = Delivery['recipients'][number];

const COLUMNS: Column<Recipient>[] = [
  { label: 'Address', render: ({ address }) => address, width: '35%' },
  {
    label: 'Status',
    render: ({ status, outbox }) => <DeliveryChip of={{ status, outbox: outbox ? 'all' : null }} />,
    width: 120,
  },
  { label: 'Reason', render: ({ error }) => error ?? '-' },
];

/** In a delivery that was split by recipient, each has files of their own. */
function ownFiles({ downloadUrl, excelUrl, unmatchedRows }: Delivery): Column<Recipient>[] {
  if (unmatchedRows === null || !downloadUrl || !excelUrl) return [];
  const render = ({ address: recipient }: Recipient): ReactElement => (
    <Downloads
      run={{
        downloadUrl: withQuery(downloadUrl, { recipient }),
        excelUrl: withQuery(excelUrl, { recipient }),
      }}
    />
  );
  return [{ label: 'Their Files', align: 'right', render }];
}

export function Recipients({ delivery }: { delivery: Delivery }): ReactElement {
  return (
    <Panel title="Recipients">
      <DataTable
        label="Recipients"
        columns={[...COLUMNS, ...ownFiles(delivery)]}
        rows={delivery.recipients}
      />
    </Panel>
  );
}
