import type { ReactElement } from 'react';
import { DataTable, Link, useListController } from 'react-admin';
import type { Execution, ExecutionStatus } from '../../contracts/executions.ts';
import { withQuery } from '../api/request.ts';
import { Panel } from '../components/Panel.tsx';
import { EmptyState, Loaded } from '../components/States.tsx';
import { SelectFilter } from '../lists/filters.tsx';
import { listSettings } from '../lists/PagedList.tsx';
import { PlainTable } from '../lists/tables.tsx';
import { Downloads } from '../reports/runs/Downloads.tsx';
import { describeRows } from '../reports/runs/row-counts.ts';
import { RunHistory } from '../reports/runs/RunHistory.tsx';
import { RunName, RunStatus, RunTime } from '../reports/runs/RunParts.tsx';
import { ValuesLine } from '../reports/runs/ValuesLine.tsx';
import { durationOf, EXECUTIONS, LIVE_EXECUTIONS, pageOf, starterOf } from './executions.ts';

const Col = DataTable.Col<Execution>;

const STATUSES: Record<ExecutionStatus, string> = {
  running: 'Running',
  completed: 'Completed',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

function rowsOf(run: Execution): string {
  return run.status === 'completed' ? describeRows(run) : '';
}

function executionColumns({ disableSort = false } = {}): ReactElement {
  return (
    <>
      <Col
        label="Report"
        source="reportName"
        disableSort={disableSort}
        render={(run) => (
          <RunName
            run={run}
            to={pageOf(run)}
            note={rowsOf(run)}
            detail={<ValuesLine kind="instant_report" run={run} />}
          />
        )}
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
        render={(run) => <RunTime at={run.startTime} origin={`by ${starterOf(run)}`} />}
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

export default function ExecutionList(): ReactElement {
  return (
    <RunHistory
      {...LIVE_EXECUTIONS}
      kind="instant_report"
      label="Executions"
      filters={<SelectFilter source="status" label="Status" all="All statuses" labels={STATUSES} />}
    >
      {executionColumns()}
    </RunHistory>
  );
}

const TITLE = 'Recent Executions';
const SHOWN = 5;

/** Those of one report, or of all. */
export function RecentExecutions({ reportId }: { reportId?: string }): ReactElement {
  const filter = reportId ? { reportId } : undefined;
  const list = useListController(
    listSettings({ ...LIVE_EXECUTIONS, filter, perPage: SHOWN, disableSyncWithLocation: true }),
  );
  const viewAll = (list.total ?? 0) > SHOWN && (
    <Link to={withQuery(`/${EXECUTIONS}`, { reportId })} variant="body2">
      View all
    </Link>
  );
  return (
    <Panel title={TITLE} actions={viewAll}>
      <Loaded query={list}>
        {(rows) =>
          rows.length === 0 ? (
            <EmptyState
              title="No executions yet"
              description="Each run will be listed here, with its files."
            />
          ) : (
            <PlainTable label={TITLE} rows={rows}>
              {executionColumns({ disableSort: true })}
            </PlainTable>
          )
        }
      </Loaded>
    </Panel>
  );
}
