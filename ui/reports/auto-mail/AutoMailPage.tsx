import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import { Navigate, Outlet, Route, Routes, useLocation } from 'react-router';
import { reportDefinition } from '../../../contracts/reports.ts';
import { useConfig } from '../../api/useApi.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { PageHeader } from '../../components/PageHeader.tsx';
import { RouteTabs } from '../../components/RouteTabs.tsx';
import { useCreateDialog } from '../../components/useCreateDialog.ts';
import { CreateButton } from '../cards/CreateButton.tsx';
import { blankDefinition } from '../form/definition.ts';
import { AutoMailDialog } from './AutoMailDialog.tsx';
import { AutoMailOverview } from './AutoMailOverview.tsx';
import { DeliveryHistory } from './deliveries/DeliveryHistory.tsx';
import { DeliveryPage } from './deliveries/DeliveryPage.tsx';
import { scheduled } from './form-values.ts';
import { OutboxNotice } from './OutboxNotice.tsx';

const TABS = [
  { to: '/auto-mail', label: 'Reports' },
  { to: '/auto-mail/deliveries', label: 'Delivery History' },
];

function Frame(): ReactElement {
  const { isAdmin } = useCurrentUser();
  const config = useConfig();
  const create = useCreateDialog();
  // "Schedule by Mail" hands an instant report over in the history entry.
  const handedOver = reportDefinition.safeParse(useLocation().state).data;
  return (
    <>
      <PageHeader
        title="Auto Mail Reports"
        subtitle="Queries that are mailed on a schedule, for the period that just ended."
        actions={isAdmin && <CreateButton onClick={create.open} />}
      />
      <RouteTabs label="Sections" tabs={TABS} />
      <Stack spacing={2} useFlexGap>
        <OutboxNotice />
        <Outlet />
      </Stack>
      {isAdmin && create.isOpen && config && (
        <AutoMailDialog
          initial={scheduled(handedOver ?? blankDefinition(config.timeZone))}
          onClose={create.close}
        />
      )}
    </>
  );
}

export default function AutoMailPage(): ReactElement {
  return (
    <Routes>
      <Route element={<Frame />}>
        <Route index element={<AutoMailOverview />} />
        <Route path="deliveries" element={<DeliveryHistory />} />
      </Route>
      <Route path="deliveries/:id" element={<DeliveryPage />} />
      <Route path="*" element={<Navigate to="/auto-mail" replace />} />
    </Routes>
  );
}
