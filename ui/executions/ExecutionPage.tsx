import { Alert, Button, Stack } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { useGetOne } from 'react-admin';
import { Link, useParams } from 'react-router';
import type { Execution } from '../../contracts/executions.ts';
import { type InstantReport, usesDates } from '../../contracts/reports.ts';
import { apiPath } from '../api/resources.ts';
import { formatDateTime, formatPeriod } from '../components/format.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Panel } from '../components/Panel.tsx';
import { Loaded } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { RESOURCES } from '../reports/kinds.ts';
import { reportAddress } from '../reports/page/address.ts';
import { StoredResult } from '../reports/results/StoredResult.tsx';
import { Downloads } from '../reports/runs/Downloads.tsx';
import { countRows } from '../reports/runs/row-counts.ts';
import { labelledValues } from '../reports/runs/run-values.ts';
import { Facts, RunProblems } from '../reports/runs/RunParts.tsx';
import { durationOf, EXECUTIONS, refreshInterval, starterOf } from './executions.ts';
import { RunningQuery } from './RunNews.tsx';

function Details({ execution }: { execution: Execution }): ReactElement {
  const { status, downloadUrl } = execution;
  const path = apiPath(EXECUTIONS, execution.id);
  const report = useGetOne<InstantReport>(RESOURCES.instant_report, {
    id: execution.reportId,
  }).data;
  const audience = execution.asUserId ? 'Admins' : `${execution.startedBy} and admins`;
  return (
    <Stack spacing={2} useFlexGap>
      <Panel padded>
        <Facts
          facts={[
            ['Status', <StatusChip status={status} />],
            ['Period', formatPeriod(execution)],
            ...labelledValues(execution, report?.parameters),
            ['Rows', status === 'completed' && countRows(execution)],
            ['Started', `${formatDateTime(execution.startTime)} by ${starterOf(execution)}`],
            ['Visible to', execution.isPrivate && audience],
            ['Duration', durationOf(execution)],
            ['Report version', String(execution.reportVersion)],
          ]}
        />
      </Panel>
      {status === 'running' && (
        <Panel padded>
          <RunningQuery execution={execution} />
        </Panel>
      )}
      <RunProblems run={execution} />
      {downloadUrl && <StoredResult path={path} kind="instant_report" run={execution} />}
      {status === 'completed' && !downloadUrl && (
        <Alert severity="info">This result is no longer stored. Run the report again.</Alert>
      )}
    </Stack>
  );
}

/** Leads to the report's page, which runs it again with this run's values. */
function OpenReport({ execution }: { execution: Execution }): ReactNode {
  const { reportId: id } = execution;
  const report = useGetOne<InstantReport>(RESOURCES.instant_report, { id }).data;
  if (!report) return null;
  const canRun = report.can.execute && report.isActive;
  // A value whose parameter is gone stays in, so that the page says that it no longer applies.
  const parameters = Object.entries(execution.parameters).filter(
    ([name]) => report.parameters.find((each) => each.name === name)?.from === undefined,
  );
  const { startDate, endDate } = execution;
  const values = {
    ...(usesDates(report) && { startDate, endDate }),
    parameters: Object.fromEntries(parameters),
  };
  return (
    <Button variant="contained" component={Link} to={reportAddress(id, canRun ? values : {})}>
      {canRun ? 'Open with These Values' : 'Open Report'}
    </Button>
  );
}

export default function ExecutionPage(): ReactElement {
  const { id = '' } = useParams();
  const query = useGetOne<Execution>(
    EXECUTIONS,
    { id },
    { refetchInterval: ({ state }) => (state.data ? refreshInterval([state.data]) : false) },
  );
  const actions = query.data && (
    <>
      <Downloads run={query.data} variant="outlined" size="medium" />
      <OpenReport execution={query.data} />
    </>
  );
  return (
    <>
      <PageHeader
        title={query.data?.reportName ?? 'Execution'}
        back={{ to: '/instant-reports', label: 'Instant Reports' }}
        actions={actions}
      />
      <Loaded query={query}>{(execution) => <Details execution={execution} />}</Loaded>
    </>
  );
}
