import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import { type ReactElement, useEffect, useRef } from 'react';
import { Link } from 'react-router';
import type { Execution } from '../../contracts/executions.ts';
import { formatCount, formatPeriod } from '../components/format.ts';
import { Downloads, RunProblems } from '../reports/runs/RunParts.tsx';
import { pageOf } from './executions.ts';

interface Props {
  execution: Execution;
  onClose: () => void;
}

/** The banner that tells how a run ended. */
export function RunOutcome({ execution, onClose }: Props): ReactElement {
  const { status, reportName, rowCount } = execution;
  const banner = useRef<HTMLDivElement>(null);
  useEffect(() => {
    banner.current?.scrollIntoView({ block: 'nearest' });
  }, []);

  return (
    <Stack ref={banner} spacing={1} sx={{ scrollMarginTop: 80 }}>
      {status === 'completed' && (
        <Alert severity="success" onClose={onClose}>
          <AlertTitle>Report generated successfully! Download options are ready.</AlertTitle>
          {reportName}, {formatPeriod(execution)}: {formatCount(rowCount ?? 0, 'row')}
          <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 1, mt: 1.25, p: 0.5, ml: -0.5 }}>
            <Button size="small" variant="contained" component={Link} to={pageOf(execution)}>
              View Results
            </Button>
            <Downloads run={execution} variant="outlined" />
          </Box>
        </Alert>
      )}
      {status === 'cancelled' && (
        <Alert severity="warning" onClose={onClose}>
          The run of {reportName} was cancelled.
        </Alert>
      )}
      <RunProblems run={execution} onClose={onClose} />
    </Stack>
  );
}
