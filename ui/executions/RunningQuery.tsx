import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import CircularProgress from '@mui/material/CircularProgress';
import { type ReactElement, useEffect, useState } from 'react';
import type { Execution } from '../../contracts/executions.ts';
import { useActions } from '../api/data-provider.ts';
import { useCommand } from '../api/useCommand.ts';
import { formatCount } from '../components/format.ts';
import { TwoLines } from '../components/TwoLines.tsx';
import { formatPeriod } from '../reports/range/period.ts';
import { wholeSeconds } from './executions.ts';

export function RunningQuery({ execution }: { execution: Execution }): ReactElement {
  const { id, reportName, startedBy, startTime, rowCount, canCancel } = execution;
  const { cancelExecution } = useActions();
  const cancel = useCommand(() => cancelExecution(id));
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);

  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1.5 }}>
      <CircularProgress size={18} aria-label="Running" />
      <Box sx={{ flex: '1 1 220px' }}>
        <TwoLines main={reportName} note={`${formatPeriod(execution)}, started by ${startedBy}`} />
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
