import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { Delivery } from '../../contracts/deliveries.ts';
import { withQuery } from '../api/request.ts';
import { Panel } from '../components/Panel.tsx';
import { PlainTable } from '../lists/tables.tsx';
import { Downloads } from '../reports/results/Downloads.tsx';
import { DeliveryChip } from './DeliveryChip.tsx';

const Col = DataTable.Col<Delivery['recipients'][number]>;

export function Recipients({ delivery }: { delivery: Delivery }): ReactElement {
  const { downloadUrl, excelUrl, unmatchedRows } = delivery;
  // In a delivery that was split by recipient, each has files of their own.
  const ownFiles = unmatchedRows !== null && downloadUrl && excelUrl && (
    <Col
      label="Their Files"
      align="right"
      className="nowrap"
      render={({ address: recipient }) => (
        <Downloads
          run={{
            downloadUrl: withQuery(downloadUrl, { recipient }),
            excelUrl: withQuery(excelUrl, { recipient }),
          }}
        />
      )}
    />
  );
  return (
    <Panel title="Recipients">
      <PlainTable label="Recipients" rows={delivery.recipients}>
        <Col label="Address" width="35%" render={({ address }) => address} />
        <Col
          label="Status"
          width={120}
          render={({ status, outbox }) => (
            <DeliveryChip of={{ status, outbox: outbox ? 'all' : null }} />
          )}
        />
        <Col label="Reason" render={({ error }) => error ?? '-'} />
        {ownFiles}
      </PlainTable>
    </Panel>
  );
}
