import type { ReactElement, ReactNode } from 'react';
import { ReportsFrame } from '../ReportsFrame.tsx';
import { InstantReportDialog } from './InstantReportDialog.tsx';

export function InstantFrame({ children }: { children: ReactNode }): ReactElement {
  return (
    <ReportsFrame
      kind="instant_report"
      title="Instant Reports"
      subtitle="Run a saved query for any date range, and take it away as CSV or Excel."
      history={{ to: '/instant-reports/executions', label: 'Execution History' }}
      createDialog={(blank, onClose) => <InstantReportDialog initial={blank} onClose={onClose} />}
    >
      {children}
    </ReportsFrame>
  );
}
