import Link from '@mui/material/Link';
import { type ReactElement, useState } from 'react';
import { Link as RouterLink } from 'react-router';
import type { Delivery, DeliveryStatus } from '../../contracts/deliveries.ts';
import { usePagedList } from '../api/usePagedList.ts';
import type { Column } from '../components/DataTable.tsx';
import { FilterBar, FilterSelect, SearchField } from '../components/Filters.tsx';
import { formatDateTime, formatNumber } from '../components/format.ts';
import { choicesOf } from '../components/Options.tsx';
import { PagedTable } from '../components/PagedTable.tsx';
import { Panel } from '../components/Panel.tsx';
import { EmptyState } from '../components/States.tsx';
import { TwoLines } from '../components/TwoLines.tsx';
import { formatPeriod } from '../reports/range/period.ts';
import { Downloads } from '../reports/results/Downloads.tsx';
import { RunStatus } from '../reports/results/RunStatus.tsx';
import { useReportFilter } from '../reports/useReportFilter.tsx';
import { AutoMailFrame } from '../reports/auto-mail/AutoMailFrame.tsx';
import {
  DELIVERIES,
  originOf,
  pageOf,
  reachedOf,
  refreshInterval,
  TRIGGERS,
} from './deliveries.ts';
import { DeliveryChip } from './DeliveryChip.tsx';

const STATUSES: Record<DeliveryStatus | 'outbox', string> = {
  queued: 'Queued',
  running: 'Running',
  retrying: 'Retrying',
  sent: 'Sent',
  outbox: 'In outbox',
  partial: 'Partial',
  skipped: 'Skipped',
  failed: 'Failed',
  missed: 'Missed',
};

/** To the API, mail that was kept in the outbox is `sent` too. */
function statusFilter(status: string): { status?: string; inOutbox?: boolean } {
  if (status === 'outbox') return { inOutbox: true };
  return status === 'sent' ? { status, inOutbox: false } : { status };
}

function ReportCell({ delivery }: { delivery: Delivery }): ReactElement {
  const link = (
    <Link component={RouterLink} to={pageOf(delivery)}>
      {delivery.reportName}
    </Link>
  );
  return (
    <TwoLines
      main={link}
      note={<span style={{ whiteSpace: 'nowrap' }}>{formatPeriod(delivery)}</span>}
    />
  );
}

const COLUMNS: Column<Delivery>[] = [
  { label: 'Report', render: (delivery) => <ReportCell delivery={delivery} /> },
  {
    label: 'Status',
    render: (delivery) => <RunStatus run={delivery} chip={<DeliveryChip of={delivery} />} />,
  },
  {
    label: 'Requested',
    sortBy: 'requestedAt',
    nowrap: true,
    render: (row) => <TwoLines main={formatDateTime(row.requestedAt)} note={originOf(row)} />,
  },
  { label: 'Reached', align: 'right', nowrap: true, render: (each) => reachedOf(each) ?? '-' },
  {
    label: 'Rows',
    align: 'right',
    render: ({ rowCount }) => (rowCount === null ? '-' : formatNumber(rowCount)),
  },
  { label: 'Files', align: 'right', render: (run) => <Downloads run={run} none="-" /> },
];

export default function DeliveryList(): ReactElement {
  const { reportId, chip } = useReportFilter('auto_mail');
  const [q, setQ] = useState('');
  const [status, setStatus] = useState('');
  const [trigger, setTrigger] = useState('');
  const list = usePagedList<Delivery>(DELIVERIES, {
    filter: { q, trigger, reportId, ...statusFilter(status) },
    sort: { field: 'requestedAt', order: 'DESC' },
    refetchInterval: refreshInterval,
  });
  const empty = q || status || trigger ? 'No deliveries match' : 'No deliveries yet';
  return (
    <AutoMailFrame>
      <Panel>
        <FilterBar>
          <SearchField label="Search deliveries" value={q} onChange={setQ} />
          <FilterSelect
            label="Status"
            all="All statuses"
            choices={choicesOf(STATUSES)}
            value={status}
            onChange={setStatus}
          />
          <FilterSelect
            label="Trigger"
            all="All triggers"
            choices={choicesOf(TRIGGERS)}
            value={trigger}
            onChange={setTrigger}
          />
          {chip}
        </FilterBar>
        <PagedTable
          label="Deliveries"
          list={list}
          columns={COLUMNS}
          empty={<EmptyState title={empty} />}
        />
      </Panel>
    </AutoMailFrame>
  );
}
