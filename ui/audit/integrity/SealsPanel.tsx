import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import type { Seal } from '../../../contracts/audit.ts';
import { request } from '../../api/request.ts';
import { useCommand } from '../../api/useCommand.ts';
import type { Column } from '../../components/DataTable.tsx';
import { formatNumber } from '../../components/format.ts';
import { PagedTable } from '../../components/PagedTable.tsx';
import { EmptyState } from '../../components/States.tsx';
import { Digest } from '../Digest.tsx';
import { formatMoment } from '../time.ts';
import { useAuditList } from '../useAuditList.ts';
import { ViewPanel } from '../ViewPanel.tsx';
import { useZone } from '../zone.ts';

function columnsIn(zone: string): Column<Seal>[] {
  return [
    { label: 'Seal', render: ({ number }) => number },
    { label: 'Sealed', nowrap: true, render: ({ at }) => formatMoment(at, zone) },
    { label: 'Events Covered', render: ({ events }) => formatNumber(events) },
    { label: 'Digest', render: ({ digest }) => <Digest value={digest} /> },
  ];
}

export function SealsPanel(): ReactElement {
  const zone = useZone();
  const list = useAuditList<Seal>('seals', { perPage: 10 });
  const seal = useCommand(() => request<Seal>('POST', '/audit/seals'), {
    success: ({ number }) =>
      `Seal ${number} covers the log so far. Keep its digest outside Almanac.`,
  });
  return (
    <ViewPanel
      title="Seals"
      subtitle="A seal covers the whole log up to its time. Keep its digest elsewhere, and check it later."
      list={list}
      actions={
        <Button size="small" variant="outlined" loading={seal.isPending} onClick={() => seal.run()}>
          Seal Now
        </Button>
      }
    >
      <PagedTable
        label="Seals"
        list={list}
        columns={columnsIn(zone)}
        empty={<EmptyState title="No seal yet" />}
      />
    </ViewPanel>
  );
}
