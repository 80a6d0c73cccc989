import ChevronRight from '@mui/icons-material/ChevronRight';
import ExpandMore from '@mui/icons-material/ExpandMore';
import { Button, Stack } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { InstantReport } from '../../../contracts/reports.ts';
import { Panel } from '../../components/Panel.tsx';
import { RecentExecutions } from '../../executions/ExecutionList.tsx';
import { Queries } from '../runs/Queries.tsx';

/** What it holds is loaded only once it is opened. */
function Folded({ label, children }: { label: string; children: ReactNode }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        size="small"
        aria-expanded={isOpen}
        startIcon={isOpen ? <ExpandMore /> : <ChevronRight />}
        onClick={() => setOpen(!isOpen)}
        sx={{ alignSelf: 'flex-start' }}
      >
        {label}
      </Button>
      {isOpen && children}
    </>
  );
}

export function ReportFolds({ report }: { report: InstantReport }): ReactElement {
  return (
    <Stack spacing={1}>
      <Folded label="Earlier Runs">
        <RecentExecutions reportId={report.id} />
      </Folded>
      <Folded label="SQL">
        <Panel padded>
          <Stack spacing={2}>
            <Queries report={report} />
          </Stack>
        </Panel>
      </Folded>
    </Stack>
  );
}
