import { Stack } from '@mui/material';
import { type ReactElement, useRef, useState } from 'react';
import { useGetOne } from 'react-admin';
import { useLocation, useNavigationType, useParams } from 'react-router';
import { type InstantReport, usesDates } from '../../../contracts/reports.ts';
import { isRefusal } from '../../api/api-error.ts';
import { PageHeader } from '../../components/PageHeader.tsx';
import { ErrorState, LoadingState } from '../../components/States.tsx';
import { AccessDeniedPage, NotFoundPage } from '../../layout/Notices.tsx';
import { RESOURCES } from '../kinds.ts';
import { LatestResult } from './LatestResult.tsx';
import { ReportFolds } from './ReportFolds.tsx';
import { ReportHeader } from './ReportHeader.tsx';
import { Runner, type RunnerHandle } from './Runner.tsx';
import { useShownRun } from './shown-run.ts';
import { useStartRun } from './useStartRun.ts';
import { useWayBack } from './way-back.ts';

const GONE =
  'This report does not exist, has been deleted, or is not shared with you. Ask whoever sent the link, or an administrator.';

/** Counts the arrivals by a link, Back or Forward. A run, a sort or a filter is not one. */
function useVisit(): number {
  const { key, search, hash } = useLocation();
  const isReturn = useNavigationType() === 'POP';
  const hasRun = useShownRun() !== undefined;
  const entry = key + search + hash;
  const [seen, setSeen] = useState({ entry, visit: 0 });
  if (seen.entry === entry) return seen.visit;
  const visit = isReturn || !hasRun ? seen.visit + 1 : seen.visit;
  setSeen({ entry, visit });
  return visit;
}

function Contents({ report }: { report: InstantReport }): ReactElement {
  const visit = useVisit();
  const start = useStartRun(report.id);
  const runner = useRef<RunnerHandle>(null);
  const hasUnrunChanges = (): boolean => runner.current?.hasUnrunChanges() ?? false;
  // The controls start afresh from the address at each visit, and if an edit has changed them.
  const controls = JSON.stringify([visit, report.parameters, usesDates(report)]);
  return (
    <>
      <ReportHeader {...{ report, hasUnrunChanges }} />
      <Stack spacing={2} useFlexGap>
        {report.can.execute && report.isActive ? (
          <Runner key={controls} ref={runner} report={report} start={start} />
        ) : (
          <LatestResult report={report} />
        )}
        <ReportFolds report={report} />
      </Stack>
    </>
  );
}

function Report({ id }: { id: string }): ReactElement {
  const back = useWayBack();
  const { data, error, refetch, isFetchedAfterMount } = useGetOne<InstantReport>(
    RESOURCES.instant_report,
    { id },
  );
  if (isRefusal(error) && error.status === 404)
    return <NotFoundPage title="Report Not Found" message={GONE} />;
  if (isRefusal(error) && error.status === 403) return <AccessDeniedPage message={error.message} />;
  // What a list had loaded may be out of date, and the report is about to run by it.
  if (!isFetchedAfterMount) return <LoadingState height="60vh" />;
  if (data) return <Contents report={data} />;
  return (
    <>
      <PageHeader title="Report" back={back} />
      {error ? <ErrorState error={error} onRetry={refetch} /> : <LoadingState />}
    </>
  );
}

export default function ReportPage(): ReactElement {
  const { id = '' } = useParams();
  return <Report key={id} id={id} />;
}
