import { Box, Button, CircularProgress, Divider, Stack } from '@mui/material';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { useListController } from 'react-admin';
import type { Execution } from '../../contracts/executions.ts';
import { useActions } from '../api/data-provider.ts';
import { useCommand } from '../api/hooks.ts';
import { formatCount, formatPeriod } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { TwoLines } from '../components/Rows.tsx';
import { listSettings, RowsPagination } from '../lists/PagedList.tsx';
import { ValuesLine } from '../reports/runs/ValuesLine.tsx';
import { LIVE_EXECUTIONS, starterOf, wholeSeconds } from './executions.ts';

export function RunningQuery({ execution }: { execution: Execution }): ReactElement {
  const { id, reportName, startTime, rowCount, canCancel } = execution;
  const { cancelExecution } = useActions();
  const cancel = useCommand(() => cancelExecution(id));
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);

  const period = formatPeriod(execution);
  const note = (
    <>
      {period ? `${period}, started` : 'Started'} by {starterOf(execution)}
      <ValuesLine kind="instant_report" run={execution} />
    </>
  );
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1.5 }}>
      <CircularProgress size={18} aria-label="Running" />
      <Box sx={{ flex: '1 1 220px' }}>
        <TwoLines main={reportName} note={note} />
      </Box>
      <Box
        sx={{ typography: 'body2', color: 'text.secondary', fontVariantNumeric: 'tabular-nums' }}
      >
        {wholeSeconds(startTime, now)} elapsed, {formatCount(rowCount ?? 0, 'row')} so far
      </Box>
      {canCancel && (
        <Button
          size="small"
          variant="outlined"
          loading={cancel.isPending}
          onClick={() => cancel.run()}
        >
          Cancel
        </Button>
      )}
    </Box>
  );
}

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
