import PlayArrowRounded from '@mui/icons-material/PlayArrowRounded';
import QueryStats from '@mui/icons-material/QueryStats';
import { Box, Button } from '@mui/material';
import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { useNavigate } from 'react-router';
import { sectionName } from '../../../contracts/layout.ts';
import { isOwnRows } from '../../../contracts/parameters.ts';
import {
  type InstantReport,
  reportDefinition,
  reportMessages,
} from '../../../contracts/reports.ts';
import { RecentExecutions } from '../../executions/ExecutionList.tsx';
import { RunningQueries } from '../../executions/RunNews.tsx';
import { useMayCreateReports } from '../../folders/useAuthoring.ts';
import { MONOSPACE } from '../../theme/palette.ts';
import { useOpenEditor } from '../editor/open-editor.ts';
import { needsEditor, scheduled } from '../form/draft.ts';
import type { CardProps } from '../report-parts.tsx';
import { ReportCard } from '../ReportCard.tsx';
import { ReportCards } from '../ReportCards.tsx';
import { ReportRow } from '../ReportRow.tsx';
import { ReportsFrame } from '../ReportsFrame.tsx';
import { InstantReportDialog } from './InstantReportDialog.tsx';
import { RunDialog } from './RunDialog.tsx';

const PREVIEW_LENGTH = 100;
const QUIET = {
  m: 0,
  pl: 1.25,
  borderLeft: 2,
  borderColor: 'divider',
  typography: 'caption',
  color: 'text.secondary',
  whiteSpace: 'normal',
  overflowWrap: 'anywhere',
};

function previewOf(query: string): string {
  const characters = [...query];
  if (characters.length <= PREVIEW_LENGTH) return query;
  return `${characters.slice(0, PREVIEW_LENGTH).join('')}...`;
}

/** The first of several queries says less about a report than its sections' titles do. */
function Contents({ report }: { report: InstantReport }): ReactElement {
  if (report.sections.length === 1) {
    return (
      <Box component="pre" sx={{ ...QUIET, fontFamily: MONOSPACE, fontSize: 11.5 }}>
        {previewOf(report.query)}
      </Box>
    );
  }
  const titles = report.sections.map((_, index) => sectionName(report, index));
  return <Box sx={QUIET}>{previewOf(titles.join(' · '))}</Box>;
}

function InstantCard({ report, layout, onOpen }: CardProps): ReactElement {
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
  const item = { kind: 'instant_report', report, onOpen, menu } as const;
  if (layout === 'list')
    return (
      <ReportRow {...item} run={{ label: 'Run Report', when: report.can.execute, onChoose: run }} />
    );
  return (
    <ReportCard {...item} actions={runButton}>
      <Contents report={report} />
    </ReportCard>
  );
}

export default function InstantReportList(): ReactElement {
  return (
    <ReportsFrame hasFolders kind="instant_report">
      <RunningQueries />
      <ReportCards<InstantReport>
        kind="instant_report"
        icon={<QueryStats />}
        invitation="Create a report from a SQL query, then run it for any date range."
        card={InstantCard}
        form={InstantReportDialog}
        runDialogs={(shown) => ({ run: <RunDialog {...shown} /> })}
      />
      <RecentExecutions />
    </ReportsFrame>
  );
}
