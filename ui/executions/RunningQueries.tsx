import Divider from '@mui/material/Divider';
import Stack from '@mui/material/Stack';
import type { ReactNode } from 'react';
import { useListController } from 'react-admin';
import { Panel } from '../components/Panel.tsx';
import { listSettings, RowsPagination } from '../lists/PagedList.tsx';
import { LIVE_EXECUTIONS } from './executions.ts';
import { RunningQuery } from './RunningQuery.tsx';

const RUNNING = { status: 'running' };

/** Shows nothing while nothing runs. */
export function RunningQueries(): ReactNode {
  const list = useListController(
    listSettings({ ...LIVE_EXECUTIONS, filter: RUNNING, disableSyncWithLocation: true }),
  );
  if (!list.data?.length) return null;
  return (
    <Panel title="Running Queries" padded>
      <Stack spacing={1.5} divider={<Divider />}>
        {list.data.map((execution) => (
          <RunningQuery key={execution.id} execution={execution} />
        ))}
      </Stack>
      <RowsPagination {...list} total={list.total ?? 0} />
    </Panel>
  );
}
