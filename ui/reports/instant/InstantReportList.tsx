import PlayArrowRounded from '@mui/icons-material/PlayArrowRounded';
import QueryStats from '@mui/icons-material/QueryStats';
import { Button, Paper } from '@mui/material';
import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { useNavigate } from 'react-router';
import type { Execution } from '../../../contracts/executions.ts';
import { sectionName } from '../../../contracts/layout.ts';
import { isOwnRows } from '../../../contracts/parameters.ts';
import {
  type InstantReport,
  reportDefinition,
  reportMessages,
} from '../../../contracts/reports.ts';
import { CodeBlock } from '../../components/CodeBlock.tsx';
import { RecentExecutions } from '../../executions/ExecutionList.tsx';
import { EXECUTIONS } from '../../executions/executions.ts';
import { RunningQueries, RunOutcome } from '../../executions/RunNews.tsx';
import { useMayCreateReports } from '../../folders/useAuthoring.ts';
import { useOpenEditor } from '../editor/open-editor.ts';
import { needsEditor, scheduled } from '../form/draft.ts';
import { type CardProps, ReportCard } from '../ReportCard.tsx';
import { ReportCards } from '../ReportCards.tsx';
import { ReportsFrame } from '../ReportsFrame.tsx';
import { useWatchedRuns } from '../runs/useWatchedRuns.ts';
import { InstantReportDialog } from './InstantReportDialog.tsx';
import { RunDialog } from './RunDialog.tsx';

const PREVIEW_LENGTH = 100;

function previewOf(query: string): string {
  const characters = [...query];
  if (characters.length <= PREVIEW_LENGTH) return query;
  return `${characters.slice(0, PREVIEW_LENGTH).join('')}...`;
}

/** The first of several queries says less about a report than its sections' titles do. */
function Contents({ report }: { report: InstantReport }): ReactElement {
  if (report.sections.length > 1) {
    const titles = report.sections.map((_, index) => sectionName(report, index));
    return (
      <Paper variant="inset" sx={{ typography: 'body2', overflowWrap: 'anywhere' }}>
        {previewOf(titles.join(' · '))}
      </Paper>
    );
  }
  return (
    <CodeBlock>
      <span style={{ whiteSpace: 'normal' }}>{previewOf(report.query)}</span>
    </CodeBlock>
  );
}

function InstantCard(props: CardProps): ReactElement {
  const { report, onOpen } = props;
  const mayCreate = useMayCreateReports();
  const notify = useNotify();
  const navigate = useNavigate();
  const openMailEditor = useOpenEditor('auto_mail');

  function run(): void {
    if (report.isActive) onOpen('run');
    else notify(reportMessages.inactive, { type: 'error' });
  }

  function schedule(): void {
    const { folderId } = report;
    if (needsEditor(report)) {
      openMailEditor({ draft: { ...scheduled(reportDefinition.parse(report)), folderId } });
    } else {
      const search = new URLSearchParams({ ...(folderId && { folder: folderId }), create: '1' });
      void navigate(`/auto-mail?${search}`, { state: report });
    }
  }

  const runButton = report.can.execute && (
    <Button
      size="small"
      variant={report.isActive ? 'contained' : 'outlined'}
      startIcon={<PlayArrowRounded />}
      onClick={run}
    >
      Run Report
    </Button>
  );
  const menu = [
    {
      label: 'Executions',
      onChoose: () => navigate(`/instant-reports/executions?reportId=${report.id}`),
    },
    {
      label: 'Schedule by Mail',
      when: mayCreate && !isOwnRows(report.parameters),
      onChoose: schedule,
    },
  ];
  return (
    <ReportCard kind="instant_report" {...props} actions={runButton} menu={menu}>
      <Contents report={report} />
    </ReportCard>
  );
}

export default function InstantReportList(): ReactElement {
  const runs = useWatchedRuns<Execution>(EXECUTIONS);
  return (
    <ReportsFrame hasFolders kind="instant_report">
      {runs.ended.map((run) => (
        <RunOutcome key={run.id} execution={run} onClose={() => runs.forget(run)} />
      ))}
      <RunningQueries />
      <ReportCards<InstantReport>
        kind="instant_report"
        icon={<QueryStats />}
        invitation="Create a report from a SQL query, then run it for any date range."
        card={InstantCard}
        form={InstantReportDialog}
        runDialogs={(shown) => ({ run: <RunDialog {...shown} onStarted={runs.watch} /> })}
      />
      <RecentExecutions />
    </ReportsFrame>
  );
}
