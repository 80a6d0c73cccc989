import Divider from '@mui/material/Divider';
import Stack from '@mui/material/Stack';
import type { ReactNode } from 'react';
import type { Execution } from '../../contracts/executions.ts';
import { usePagedList } from '../api/usePagedList.ts';
import { Pager } from '../components/Pager.tsx';
import { Panel } from '../components/Panel.tsx';
import { EXECUTIONS, refreshInterval } from './executions.ts';
import { RunningQuery } from './RunningQuery.tsx';

/** Shows nothing while nothing runs. */
export function RunningQueries(): ReactNode {
  const list = usePagedList<Execution>(EXECUTIONS, {
    filter: { status: 'running' },
    refetchInterval: refreshInterval,
  });
  if (!list.data?.length) return null;
  return (
    <Panel title="Running Queries" padded>
      <Stack spacing={1.5} divider={<Divider />}>
        {list.data.map((execution) => (
          <RunningQuery key={execution.id} execution={execution} />
        ))}
      </Stack>
      <Pager {...list} />
    </Panel>
  );
}
