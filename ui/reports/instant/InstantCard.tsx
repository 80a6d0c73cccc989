import PlayArrowRounded from '@mui/icons-material/PlayArrowRounded';
import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { useNavigate } from 'react-router';
import { type InstantReport, reportMessages } from '../../../contracts/reports.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { CodeBlock } from '../../components/CodeBlock.tsx';
import { type CardDialog, ReportCard } from '../cards/ReportCard.tsx';

const PREVIEW_LENGTH = 100;

export type InstantDialog = CardDialog | 'run';

interface Props {
  report: InstantReport;
  onOpen: (dialog: InstantDialog) => void;
}

function previewOf(query: string): string {
  const characters = [...query];
  if (characters.length <= PREVIEW_LENGTH) return query;
  return `${characters.slice(0, PREVIEW_LENGTH).join('')}...`;
}

export function InstantCard({ report, onOpen }: Props): ReactElement {
  const { may } = useCurrentUser();
  const notify = useNotify();
  const navigate = useNavigate();

  function run(): void {
    if (report.isActive) onOpen('run');
    else notify(reportMessages.inactive, { type: 'error' });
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
      when: may('createReports'),
      onChoose: () => navigate('/auto-mail?create=1', { state: report }),
    },
  ];
  return (
    <ReportCard
      kind="instant_report"
      report={report}
      onOpen={onOpen}
      actions={runButton}
      menu={menu}
    >
      <CodeBlock>
        <span style={{ whiteSpace: 'normal' }}>{previewOf(report.query)}</span>
      </CodeBlock>
    </ReportCard>
  );
}
