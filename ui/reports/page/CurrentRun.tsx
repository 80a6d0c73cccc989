import { Alert } from '@mui/material';
import { useQueryClient } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { useGetOne } from 'react-admin';
import { useNavigationType } from 'react-router';
import type { Execution } from '../../../contracts/executions.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { isRefusal } from '../../api/api-error.ts';
import { Panel } from '../../components/Panel.tsx';
import { Loaded, Problem } from '../../components/States.tsx';
import { EXECUTIONS } from '../../executions/executions.ts';
import { RunningQuery } from '../../executions/RunNews.tsx';
import { RunProblems } from '../runs/RunParts.tsx';
import { RunResult } from './RunResult.tsx';
import type { ShownRun } from './shown-run.ts';

const POLL_MS = 300;
const SLOW_POLL_MS = 1000;
const QUICK_POLLS = 10;

interface Props {
  report: InstantReport;
  shown: ShownRun;
  /** Stands above the result. */
  notice: (run: Execution) => ReactNode;
  onRunAgain: () => void;
}

/** The page's run, from its progress to its result or to why it has none. */
export function CurrentRun({ report, shown, notice, onRunAgain }: Props): ReactElement {
  const query = useGetOne<Execution>(
    EXECUTIONS,
    { id: shown.id },
    {
      refetchInterval({ state: { data, error, dataUpdateCount } }) {
        if (isRefusal(error) || data?.status !== 'running') return false;
        return dataUpdateCount < QUICK_POLLS ? POLL_MS : SLOW_POLL_MS;
      },
    },
  );
  const status = query.data?.status;
  const queries = useQueryClient();
  useEffect(() => {
    if (status) void queries.invalidateQueries({ queryKey: [EXECUTIONS, 'getList'] });
  }, [queries, status]);

  // After a reload or Back it is no longer news.
  const isReturn = useNavigationType() === 'POP';
  const [isNews, setNews] = useState(shown.isFromDialog && !isReturn);

  const again = (text: string): ReactElement => (
    <Problem severity="info" remedy="Run Again" onRemedy={onRunAgain}>
      {text}
    </Problem>
  );

  function outcomeOf(run: Execution): ReactElement {
    if (run.status === 'running') {
      return (
        <Panel padded>
          <RunningQuery execution={run} />
        </Panel>
      );
    }
    if (run.status === 'cancelled') return again(`The run of ${run.reportName} was cancelled.`);
    if (run.status === 'failed') return <RunProblems run={run} />;
    if (!run.downloadUrl) return again('This result is no longer stored.');
    return (
      <>
        {isNews && (
          <Alert severity="success" onClose={() => setNews(false)}>
            Report generated successfully! Download options are ready.
          </Alert>
        )}
        {notice(run)}
        <RunResult report={report} run={run} />
      </>
    );
  }

  if (isRefusal(query.error) && query.error.status === 404)
    return again('This result is no longer available.');
  return <Loaded query={query}>{outcomeOf}</Loaded>;
}
