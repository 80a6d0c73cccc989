import QueryStats from '@mui/icons-material/QueryStats';
import { type ReactElement, useState } from 'react';
import type { Execution } from '../../../contracts/executions.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { DeleteDialog } from '../cards/DeleteDialog.tsx';
import { ReportCards } from '../cards/ReportCards.tsx';
import { copyOf } from '../form/definition.ts';
import { useWatchedRuns } from '../useWatchedRuns.ts';
import { VersionsDialog } from '../versions/VersionsDialog.tsx';
import { EXECUTIONS } from '../../executions/executions.ts';
import { RecentExecutions } from '../../executions/RecentExecutions.tsx';
import { RunningQueries } from '../../executions/RunningQueries.tsx';
import { RunOutcome } from '../../executions/RunOutcome.tsx';
import { InstantCard, type InstantDialog } from './InstantCard.tsx';
import { InstantFrame } from './InstantFrame.tsx';
import { InstantReportDialog } from './InstantReportDialog.tsx';
import { RunDialog } from './RunDialog.tsx';

const kind = 'instant_report';

export default function InstantReportList(): ReactElement {
  const [open, setOpen] = useState<{ dialog: InstantDialog; report: InstantReport }>();
  const runs = useWatchedRuns<Execution>(EXECUTIONS);
  const onClose = (): void => setOpen(undefined);

  function dialogsFor(report: InstantReport): Record<InstantDialog, ReactElement> {
    return {
      run: <RunDialog report={report} onStarted={runs.watch} onClose={onClose} />,
      edit: <InstantReportDialog initial={report} editing={report} onClose={onClose} />,
      duplicate: <InstantReportDialog initial={copyOf(report)} onClose={onClose} />,
      delete: <DeleteDialog kind={kind} report={report} onClose={onClose} />,
      versions: <VersionsDialog kind={kind} report={report} onClose={onClose} />,
    };
  }

  return (
    <InstantFrame>
      {runs.ended.map((execution) => (
        <RunOutcome
          key={execution.id}
          execution={execution}
          onClose={() => runs.forget(execution)}
        />
      ))}
      <RunningQueries />
      <ReportCards<InstantReport>
        icon={<QueryStats />}
        invitation="Create a report from a SQL query, then run it for any date range."
      >
        {(report) => (
          <InstantCard report={report} onOpen={(dialog) => setOpen({ dialog, report })} />
        )}
      </ReportCards>
      <RecentExecutions />
      {open && dialogsFor(open.report)[open.dialog]}
    </InstantFrame>
  );
}
