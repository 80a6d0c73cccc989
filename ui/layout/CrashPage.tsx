import ReportProblemOutlined from '@mui/icons-material/ReportProblemOutlined';
import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import { useResetErrorBoundaryOnLocationChange } from 'react-admin';
import { messageOf } from '../../contracts/errors.ts';
import { NoticePage } from './NoticePage.tsx';

interface Props {
  error: Error;
  resetErrorBoundary: (cause: unknown) => void;
}

/** Takes the place of a screen that failed to render. */
export function CrashPage({ error, resetErrorBoundary }: Props): ReactElement {
  useResetErrorBoundaryOnLocationChange(() => resetErrorBoundary('navigation'));
  return (
    <main>
      <NoticePage
        title="Unexpected Application Error!"
        message={`This page could not be shown: ${messageOf(error)}`}
        icon={<ReportProblemOutlined />}
        tone="error"
      >
        <Button variant="contained" onClick={() => location.reload()}>
          Reload
        </Button>
        <Button variant="outlined" href="/dashboard">
          Back to Dashboard
        </Button>
      </NoticePage>
    </main>
  );
}
