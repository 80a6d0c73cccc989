import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import type { PerformanceReport } from '../../contracts/administration.ts';
import { useApi } from '../api/useApi.ts';
import { type Column, DataTable } from '../components/DataTable.tsx';
import { DownloadButton } from '../components/DownloadButton.tsx';
import { formatDateTime, formatMilliseconds, formatNumber } from '../components/format.ts';
import { RESOURCE_TYPE_LABELS } from '../components/labels.ts';
import { Modal } from '../components/Modal.tsx';
import { Panel } from '../components/Panel.tsx';
import { StatCard, StatGrid } from '../components/StatCard.tsx';
import { EmptyState, Loaded } from '../components/States.tsx';
import { TwoLines } from '../components/TwoLines.tsx';

const PATH = '/admin/performance-report';
const FAILURE = new Error('Failed to generate performance report. Please try again.');

const COLUMNS: Column<PerformanceReport['slowestReports'][number]>[] = [
  {
    label: 'Report',
    render: (row) => <TwoLines main={row.name} note={RESOURCE_TYPE_LABELS[row.kind]} />,
  },
  { label: 'Runs', align: 'right', render: (row) => formatNumber(row.runs) },
  { label: 'Failed', align: 'right', render: (row) => formatNumber(row.failed) },
  {
    label: 'Average',
    align: 'right',
    nowrap: true,
    render: (row) => formatMilliseconds(row.averageMs),
  },
  {
    label: 'Slowest',
    align: 'right',
    nowrap: true,
    render: (row) => formatMilliseconds(row.maxMs),
  },
];

function FailureCard(props: { label: string; total: number; failed: number }): ReactElement {
  const { label, total, failed } = props;
  const rate = total > 0 ? `${((failed / total) * 100).toFixed(1)}%` : undefined;
  return (
    <StatCard
      label={label}
      value={rate}
      note={`${formatNumber(failed)} of ${formatNumber(total)}`}
    />
  );
}

function Figures({ report }: { report: PerformanceReport }): ReactElement {
  return (
    <>
      <StatGrid>
        <FailureCard label="Failed Executions" {...report.executions} />
        <FailureCard label="Failed Deliveries" {...report.deliveries} />
        <FailureCard label="Failed Uploads" {...report.batches} />
        <StatCard
          label="Projection Lag"
          value={formatMilliseconds(report.projectionLagMs)}
          note="How far lists trail changes"
        />
      </StatGrid>
      <Panel title="Slowest Reports">
        {report.slowestReports.length === 0 ? (
          <EmptyState title="No report has run in this period" />
        ) : (
          <DataTable label="Slowest reports" columns={COLUMNS} rows={report.slowestReports} />
        )}
      </Panel>
    </>
  );
}

export function PerformanceDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { data, error, refetch } = useApi<PerformanceReport>(PATH, { gcTime: 0 });
  const actions = (
    <>
      <DownloadButton size="medium" path={`/api${PATH}?format=csv`}>
        CSV
      </DownloadButton>
      <DownloadButton size="medium" path={`/api${PATH}?format=xlsx`}>
        Excel
      </DownloadButton>
      <Button variant="outlined" onClick={onClose}>
        Close
      </Button>
    </>
  );
  return (
    <Modal
      title="Performance Report"
      subtitle={data && `${formatDateTime(data.since)} – ${formatDateTime(data.generatedAt)}`}
      size="md"
      onClose={onClose}
      actions={actions}
    >
      <Loaded query={{ data, refetch, error: error && FAILURE }}>
        {(report) => <Figures report={report} />}
      </Loaded>
    </Modal>
  );
}
