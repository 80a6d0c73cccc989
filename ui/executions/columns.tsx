import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { Execution } from '../../contracts/executions.ts';
import { formatCount, formatDateTime } from '../components/format.ts';
import { TwoLines } from '../components/TwoLines.tsx';
import { Downloads } from '../reports/results/Downloads.tsx';
import { RunName, RunStatus } from '../reports/results/RunCells.tsx';
import { durationOf, pageOf } from './executions.ts';

const Col = DataTable.Col<Execution>;

function rowsOf({ status, rowCount }: Execution): string {
  return status === 'completed' ? `, ${formatCount(rowCount ?? 0, 'row')}` : '';
}

export function executionColumns({ disableSort = false } = {}): ReactElement {
  return (
    <>
      <Col
        label="Report"
        source="reportName"
        disableSort={disableSort}
        render={(run) => <RunName run={run} to={pageOf(run)} note={rowsOf(run)} />}
      />
      <Col
        label="Status"
        source="status"
        disableSort={disableSort}
        render={(run) => <RunStatus run={run} />}
      />
      <Col
        label="Started"
        source="startTime"
        disableSort={disableSort}
        render={({ startTime, startedBy }) => (
          <TwoLines
            main={<span className="nowrap">{formatDateTime(startTime)}</span>}
            note={`by ${startedBy}`}
          />
        )}
      />
      <Col label="Duration" align="right" className="nowrap" render={durationOf} />
      <Col
        label="Downloads"
        align="right"
        className="nowrap"
        render={(run) => <Downloads run={run} none="-" />}
      />
    </>
  );
}
