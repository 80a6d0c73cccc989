import Link from '@mui/material/Link';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router';
import type { Execution } from '../../contracts/executions.ts';
import type { Column } from '../components/DataTable.tsx';
import { formatCount, formatDateTime } from '../components/format.ts';
import { TwoLines } from '../components/TwoLines.tsx';
import { formatPeriod } from '../reports/range/period.ts';
import { Downloads } from '../reports/results/Downloads.tsx';
import { RunStatus } from '../reports/results/RunStatus.tsx';
import { durationOf, pageOf } from './executions.ts';

function ReportCell({ execution }: { execution: Execution }): ReactElement {
  const { reportName, status, rowCount } = execution;
  const rows = status === 'completed' ? `, ${formatCount(rowCount ?? 0, 'row')}` : '';
  const link = (
    <Link component={RouterLink} to={pageOf(execution)}>
      {reportName}
    </Link>
  );
  return (
    <TwoLines
      main={link}
      note={
        <>
          <span style={{ whiteSpace: 'nowrap' }}>{formatPeriod(execution)}</span>
          {rows}
        </>
      }
    />
  );
}

export const EXECUTION_COLUMNS: Column<Execution>[] = [
  { label: 'Report', render: (execution) => <ReportCell execution={execution} /> },
  { label: 'Status', render: (execution) => <RunStatus run={execution} /> },
  {
    label: 'Started',
    sortBy: 'startTime',
    nowrap: true,
    render: (execution) => (
      <TwoLines main={formatDateTime(execution.startTime)} note={`by ${execution.startedBy}`} />
    ),
  },
  { label: 'Duration', align: 'right', render: durationOf },
  { label: 'Downloads', align: 'right', render: (run) => <Downloads run={run} none="-" /> },
];
