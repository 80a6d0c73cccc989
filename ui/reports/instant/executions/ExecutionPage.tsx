import Alert from '@mui/material/Alert';
import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import { useParams } from 'react-router';
import type { Execution } from '../../../../contracts/executions.ts';
import { useApi } from '../../../api/useApi.ts';
import { formatDateTime, formatNumber } from '../../../components/format.ts';
import { PageHeader } from '../../../components/PageHeader.tsx';
import { Panel } from '../../../components/Panel.tsx';
import { Loaded } from '../../../components/States.tsx';
import { StatusChip } from '../../../components/StatusChip.tsx';
import { Facts } from '../../Facts.tsx';
import { formatPeriod } from '../../range/period.ts';
import { Downloads } from '../../results/Downloads.tsx';
import { RunProblems } from '../../results/RunProblems.tsx';
import { StoredResult } from '../../results/StoredResult.tsx';
import { durationOf, EXECUTIONS, refreshInterval } from './executions.ts';
import { RunningQuery } from './RunningQuery.tsx';

function Details({ execution, path }: { execution: Execution; path: string }): ReactElement {
  const { status, rowCount, downloadUrl } = execution;
  const values = Object.entries(execution.parameters).map(([name, value]): [string, string] => [
    `:${name}`,
    value || '(empty)',
  ]);
  return (
    <Stack spacing={2} useFlexGap>
      <Panel padded>
        <Facts
          facts={[
            ['Status', <StatusChip status={status} />],
            ['Period', formatPeriod(execution)],
            ...values,
            ['Rows', status === 'completed' && formatNumber(rowCount ?? 0)],
            ['Started', `${formatDateTime(execution.startTime)} by ${execution.startedBy}`],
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
      {downloadUrl && (
        <StoredResult path={path} kind="instant_report" reportId={execution.reportId} />
      )}
      {status === 'completed' && !downloadUrl && (
        <Alert severity="info">This result is no longer stored. Run the report again.</Alert>
      )}
    </Stack>
  );
}

export function ExecutionPage(): ReactElement {
  const path = `/${EXECUTIONS}/${encodeURIComponent(useParams().id ?? '')}`;
  const query = useApi<Execution>(path, {
    refetchInterval: ({ state }) => (state.data ? refreshInterval([state.data]) : false),
  });
  return (
    <>
      <PageHeader
        title={query.data?.reportName ?? 'Execution'}
        back={{ to: '/instant-reports', label: 'Instant Reports' }}
        actions={query.data && <Downloads run={query.data} variant="outlined" size="medium" />}
      />
      <Loaded query={query}>{(execution) => <Details execution={execution} path={path} />}</Loaded>
    </>
  );
}
