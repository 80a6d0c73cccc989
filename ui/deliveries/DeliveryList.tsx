import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { Delivery } from '../../contracts/deliveries.ts';
import { formatDateTime, formatNumber } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { EmptyState } from '../components/States.tsx';
import { TwoLines } from '../components/TwoLines.tsx';
import { FilterBar, PresetFilter, SearchFilter, SelectFilter } from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { ListTable } from '../lists/tables.tsx';
import { AutoMailFrame } from '../reports/auto-mail/AutoMailFrame.tsx';
import { Downloads } from '../reports/results/Downloads.tsx';
import { RunName, RunStatus } from '../reports/results/RunCells.tsx';
import { useReportFilter } from '../reports/useReportFilter.tsx';
import { originOf, pageOf, reachedOf, refreshInterval, TRIGGERS } from './deliveries.ts';
import { DeliveryChip } from './DeliveryChip.tsx';

const Col = DataTable.Col<Delivery>;
const FIGURE = { align: 'right', className: 'nowrap' } as const;

/** To the API, mail that was kept in the outbox is `sent` too. */
const STATUSES = {
  Queued: { status: 'queued' },
  Running: { status: 'running' },
  Retrying: { status: 'retrying' },
  Sent: { status: 'sent', inOutbox: false },
  'In outbox': { inOutbox: true },
  Partial: { status: 'partial' },
  Skipped: { status: 'skipped' },
  Failed: { status: 'failed' },
  Missed: { status: 'missed' },
};

function DeliveryTable(): ReactElement {
  return (
    <ListTable
      label="Deliveries"
      empty={<EmptyState title="No deliveries yet" />}
      noMatch={<EmptyState title="No deliveries match" />}
    >
      <Col
        label="Report"
        source="reportName"
        render={(run) => <RunName run={run} to={pageOf(run)} />}
      />
      <Col
        label="Status"
        source="status"
        render={(run) => <RunStatus run={run} chip={<DeliveryChip of={run} />} />}
      />
      <Col
        label="Requested"
        source="requestedAt"
        render={(run) => (
          <TwoLines
            main={<span className="nowrap">{formatDateTime(run.requestedAt)}</span>}
            note={originOf(run)}
          />
        )}
      />
      <Col label="Reached" {...FIGURE} render={(run) => reachedOf(run) ?? '-'} />
      <Col
        label="Rows"
        {...FIGURE}
        render={({ rowCount }) => (rowCount === null ? '-' : formatNumber(rowCount))}
      />
      <Col label="Files" {...FIGURE} render={(run) => <Downloads run={run} none="-" />} />
    </ListTable>
  );
}

export default function DeliveryList(): ReactElement {
  const { filter, chip } = useReportFilter('auto_mail');
  return (
    <AutoMailFrame>
      <PagedList<Delivery>
        filter={filter}
        sort={{ field: 'requestedAt', order: 'DESC' }}
        queryOptions={{ refetchInterval: ({ state }) => refreshInterval(state.data?.data ?? []) }}
      >
        <Panel>
          <FilterBar>
            <SearchFilter label="Search deliveries" />
            <PresetFilter label="Status" all="All statuses" presets={STATUSES} />
            <SelectFilter source="trigger" label="Trigger" all="All triggers" labels={TRIGGERS} />
            {chip}
          </FilterBar>
          <DeliveryTable />
        </Panel>
      </PagedList>
    </AutoMailFrame>
  );
}
