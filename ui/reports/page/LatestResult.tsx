import { Alert, Card } from '@mui/material';
import type { ReactElement } from 'react';
import { useGetList } from 'react-admin';
import { useLocation } from 'react-router';
import type { Execution } from '../../../contracts/executions.ts';
import { type InstantReport, reportMessages } from '../../../contracts/reports.ts';
import { EmptyState, Loaded } from '../../components/States.tsx';
import { EXECUTIONS } from '../../executions/executions.ts';
import { hasValues } from './read-address.ts';
import { RunResult } from './RunResult.tsx';

function whyNot({ can }: InstantReport): string {
  if (!can.execute)
    return "You may see this report's results, but not run it. An administrator can give you that access.";
  return can.write ? reportMessages.inactive : 'This report is inactive, so it cannot be run.';
}

/** In place of the controls, for a report that this person cannot run now. */
export function LatestResult({ report }: { report: InstantReport }): ReactElement {
  const isForValues = hasValues(useLocation());
  const query = useGetList<Execution>(EXECUTIONS, {
    filter: { reportId: report.id, status: 'completed' },
    sort: { field: 'startTime', order: 'DESC' },
    pagination: { page: 1, perPage: 1 },
  });
  const run = query.data?.[0];
  const none = run ? 'The latest result is no longer stored' : 'No results yet';
  return (
    <>
      <Alert severity={isForValues || !report.isActive ? 'warning' : 'info'}>
        {whyNot(report)}
        {run?.downloadUrl && ' Below is its latest result.'}
        {run?.downloadUrl && isForValues && ' The values in the link were not applied to it.'}
      </Alert>
      <Loaded query={query}>
        {() =>
          run?.downloadUrl ? (
            <RunResult key={run.id} report={report} run={run} />
          ) : (
            <Card>
              <EmptyState title={none} />
            </Card>
          )
        }
      </Loaded>
    </>
  );
}
