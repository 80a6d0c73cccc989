import type { ReactElement, ReactNode } from 'react';
import { useLocation } from 'react-router';
import { reportDefinition } from '../../../contracts/reports.ts';
import { ReportsFrame } from '../ReportsFrame.tsx';
import { AutoMailDialog } from './AutoMailDialog.tsx';
import { scheduled } from './form-values.ts';
import { OutboxNotice } from './OutboxNotice.tsx';

export function AutoMailFrame({ children }: { children: ReactNode }): ReactElement {
  // "Schedule by Mail" hands an instant report over in the history entry.
  const handedOver = reportDefinition.safeParse(useLocation().state).data;
  return (
    <ReportsFrame
      kind="auto_mail"
      title="Auto Mail Reports"
      subtitle="Queries that are mailed on a schedule, for the period that just ended."
      history={{ to: '/auto-mail/deliveries', label: 'Delivery History' }}
      createDialog={(blank, onClose) => (
        <AutoMailDialog initial={scheduled(handedOver ?? blank)} onClose={onClose} />
      )}
    >
      <OutboxNotice />
      {children}
    </ReportsFrame>
  );
}
