import type { ReactNode } from 'react';
import type { Delivery } from '../../contracts/deliveries.ts';
import { Panel } from '../components/Panel.tsx';
import { TwoLines } from '../components/Rows.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { PlainTable } from '../lists/tables.tsx';
import { useOutcomeColumns } from './outcome-columns.tsx';

export function Destinations({ delivery: { destinations } }: { delivery: Delivery }): ReactNode {
  const columns = useOutcomeColumns<Delivery['destinations'][number]>({
    label: 'Name',
    name: ({ name }) => name,
    status: ({ status }) => <StatusChip status={status} />,
    reason: ({ error, errorDetail }) => error && <TwoLines main={error} note={errorDetail} />,
  });
  if (destinations.length === 0) return null;
  return (
    <Panel title="Destinations">
      <PlainTable label="Destinations" rows={destinations}>
        {columns}
      </PlainTable>
    </Panel>
  );
}
