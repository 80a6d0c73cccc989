import type { ReactElement, ReactNode } from 'react';
import { DataTable } from 'react-admin';
import type { Delivery } from '../../contracts/deliveries.ts';
import { Panel } from '../components/Panel.tsx';
import { TwoLines } from '../components/Rows.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { PlainTable } from '../lists/tables.tsx';

type Outcome = Delivery['destinations'][number];

const Col = DataTable.Col<Outcome>;

function reasonCell({ error, errorDetail }: Outcome): ReactElement | string {
  return error ? <TwoLines main={error} note={errorDetail} /> : '-';
}

export function Destinations({ delivery: { destinations } }: { delivery: Delivery }): ReactNode {
  if (destinations.length === 0) return null;
  return (
    <Panel title="Destinations">
      <PlainTable label="Destinations" rows={destinations}>
        <Col label="Name" width="35%" render={({ name }) => name} />
        <Col label="Status" width={120} render={({ status }) => <StatusChip status={status} />} />
        <Col label="Reason" render={reasonCell} />
      </PlainTable>
    </Panel>
  );
}
