import { Box, Stack } from '@mui/material';
import type { ReactElement } from 'react';
import { Link } from 'react-admin';
import type { Execution } from '../../../contracts/executions.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { apiPath } from '../../api/resources.ts';
import { formatDateTime } from '../../components/format.ts';
import { TwoLines } from '../../components/Rows.tsx';
import { EXECUTIONS, pageOf, starterOf } from '../../executions/executions.ts';
import { StoredResult } from '../results/StoredResult.tsx';
import { Downloads } from '../runs/Downloads.tsx';
import { describeRows } from '../runs/row-counts.ts';
import { describeRun } from '../runs/run-values.ts';
import { RunProblems } from '../runs/RunParts.tsx';

const VALUE_LENGTH = 120;

interface Props {
  report: InstantReport;
  run: Execution;
}

/** A stored result, headed by the values that it is of and the time at which it ran. */
export function RunResult({ report, run }: Props): ReactElement {
  const note = (
    <>
      Ran {formatDateTime(run.startTime)} by {starterOf(run)} · {describeRows(run)} ·{' '}
      {run.reportVersion !== report.version && 'The report has changed since · '}
      <Link to={pageOf(run)} underline="always">
        Details
      </Link>
    </>
  );
  return (
    <Stack component="section" aria-label="Result" spacing={2} useFlexGap>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1.5 }}>
        <Box role="status" sx={{ flex: '1 1 280px', minWidth: 0 }}>
          <TwoLines main={describeRun(run, report.parameters, VALUE_LENGTH)} note={note} />
        </Box>
        <Downloads run={run} variant="outlined" />
      </Box>
      <RunProblems run={run} />
      <StoredResult path={apiPath(EXECUTIONS, run.id)} kind="instant_report" run={run} />
    </Stack>
  );
}
