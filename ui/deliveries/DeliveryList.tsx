import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { Delivery } from '../../contracts/deliveries.ts';
import { PresetFilter, SelectFilter } from '../lists/filters.tsx';
import { FIGURE } from '../lists/tables.tsx';
import { Downloads } from '../reports/runs/Downloads.tsx';
import { countRows } from '../reports/runs/row-counts.ts';
import { RunHistory } from '../reports/runs/RunHistory.tsx';
import { RunName, RunStatus, RunTime } from '../reports/runs/RunParts.tsx';
import { ValuesLine } from '../reports/runs/ValuesLine.tsx';
import { originOf, pageOf, reachedOf, refreshInterval, TRIGGERS } from './deliveries.ts';
import { DeliveryChip } from './DeliveryChip.tsx';

const Col = DataTable.Col<Delivery>;

/** To the API, mail that was kept in the outbox is `sent` too. */
const STATUSES = {
  Queued: { status: 'queued' },
  Waiting: { status: 'waiting' },
  Running: { status: 'running' },
  Retrying: { status: 'retrying' },
  Sent: { status: 'sent', inOutbox: false },
  'In outbox': { inOutbox: true },
  Partial: { status: 'partial' },
  Skipped: { status: 'skipped' },
  Failed: { status: 'failed' },
  Missed: { status: 'missed' },
};

export default function DeliveryList(): ReactElement {
  const filters = (
    <>
      <PresetFilter label="Status" all="All statuses" presets={STATUSES} />
      <SelectFilter source="trigger" label="Trigger" all="All triggers" labels={TRIGGERS} />
    </>
  );
  return (
    <RunHistory<Delivery>
      kind="auto_mail"
      label="Deliveries"
      filters={filters}
      sort={{ field: 'requestedAt', order: 'DESC' }}
      queryOptions={{ refetchInterval: ({ state }) => refreshInterval(state.data?.data ?? []) }}
    >
      <Col
        label="Report"
        source="reportName"
        render={(run) => (
          <RunName run={run} to={pageOf(run)} detail={<ValuesLine kind="auto_mail" run={run} />} />
        )}
      />
      <Col
        label="Status"
        source="status"
        render={(run) => <RunStatus run={run} chip={<DeliveryChip of={run} />} />}
      />
      <Col
        label="Requested"
        source="requestedAt"
        render={(run) => <RunTime at={run.requestedAt} origin={originOf(run)} />}
      />
      <Col label="Reached" {...FIGURE} render={(run) => reachedOf(run) ?? '-'} />
      <Col
        label="Rows"
        {...FIGURE}
        render={(run) => (run.rowCount === null ? '-' : countRows(run))}
      />
      <Col label="Files" {...FIGURE} render={(run) => <Downloads run={run} none="-" />} />
    </RunHistory>
  );
}
