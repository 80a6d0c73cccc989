import PlayArrowRounded from '@mui/icons-material/PlayArrowRounded';
import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { useNavigate } from 'react-router';
import { deniedMessage } from '../../../contracts/access.ts';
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
  const { isAdmin } = useCurrentUser();
  const notify = useNotify();
  const navigate = useNavigate();

  function run(): void {
    if (!report.can.execute) notify(deniedMessage('execute'), { type: 'error' });
    else if (!report.isActive) notify(reportMessages.inactive, { type: 'error' });
    else onOpen('run');
  }

  const runButton = (
    <Button
      size="small"
      variant={report.can.execute && report.isActive ? 'contained' : 'outlined'}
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
      when: isAdmin,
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
