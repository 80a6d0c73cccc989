import type { ReactElement } from 'react';
import { Navigate, Outlet, Route, Routes } from 'react-router';
import { useConfig } from '../../api/useApi.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { PageHeader } from '../../components/PageHeader.tsx';
import { RouteTabs } from '../../components/RouteTabs.tsx';
import { useCreateDialog } from '../../components/useCreateDialog.ts';
import { CreateButton } from '../cards/CreateButton.tsx';
import { blankDefinition } from '../form/definition.ts';
import { ExecutionHistory } from './executions/ExecutionHistory.tsx';
import { ExecutionPage } from './executions/ExecutionPage.tsx';
import { InstantOverview } from './InstantOverview.tsx';
import { InstantReportDialog } from './InstantReportDialog.tsx';

const TABS = [
  { to: '/instant-reports', label: 'Reports' },
  { to: '/instant-reports/executions', label: 'Execution History' },
];

function Frame(): ReactElement {
  const { isAdmin } = useCurrentUser();
  const config = useConfig();
  const create = useCreateDialog();
  return (
    <>
      <PageHeader
        title="Instant Reports"
        subtitle="Run a saved query for any date range, and take it away as CSV or Excel."
        actions={isAdmin && <CreateButton onClick={create.open} />}
      />
      <RouteTabs label="Sections" tabs={TABS} />
      <Outlet />
      {isAdmin && create.isOpen && config && (
        <InstantReportDialog initial={blankDefinition(config.timeZone)} onClose={create.close} />
      )}
    </>
  );
}

export default function InstantReportsPage(): ReactElement {
  return (
    <Routes>
      <Route element={<Frame />}>
        <Route index element={<InstantOverview />} />
        <Route path="executions" element={<ExecutionHistory />} />
      </Route>
      <Route path="executions/:id" element={<ExecutionPage />} />
      <Route path="*" element={<Navigate to="/instant-reports" replace />} />
    </Routes>
  );
}
