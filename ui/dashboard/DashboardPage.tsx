import BoltOutlined from '@mui/icons-material/BoltOutlined';
import ScheduleSendOutlined from '@mui/icons-material/ScheduleSendOutlined';
import SettingsOutlined from '@mui/icons-material/SettingsOutlined';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import type { Dashboard, DashboardActivity } from '../../contracts/dashboard.ts';
import { LIVE_REFRESH_MS, useApi } from '../api/useApi.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { type ActivityEntry, ActivityPanel } from '../components/ActivityPanel.tsx';
import { Columns } from '../components/Columns.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { RefreshButton } from '../components/RefreshButton.tsx';
import { Loaded } from '../components/States.tsx';
import { DashboardCards } from './DashboardCards.tsx';
import { FailedDeliveries } from './FailedDeliveries.tsx';
import { QuickActions } from './QuickActions.tsx';
import { SystemStatus } from './SystemStatus.tsx';
import { UpcomingRuns } from './UpcomingRuns.tsx';

const ICONS = {
  automail: <ScheduleSendOutlined />,
  instant: <BoltOutlined />,
  upload: <UploadFileOutlined />,
  system: <SettingsOutlined />,
};

function toEntry({ type, message, ...entry }: DashboardActivity): ActivityEntry {
  return { ...entry, icon: ICONS[type], text: message };
}

export default function DashboardPage(): ReactElement {
  const { user } = useCurrentUser();
  const query = useApi<Dashboard>('/dashboard', { refetchInterval: LIVE_REFRESH_MS });
  return (
    <>
      <PageHeader
        title="Dashboard"
        subtitle={`Welcome back, ${user.firstName}!`}
        actions={<RefreshButton />}
      />
      <Loaded query={query}>
        {({ stats, activity, status, failedDeliveries, upcomingRuns }) => (
          <Stack spacing={2}>
            <DashboardCards stats={stats} />
            <Columns
              wide={
                <>
                  {failedDeliveries.length > 0 && (
                    <FailedDeliveries deliveries={failedDeliveries} />
                  )}
                  <ActivityPanel query={{ ...query, data: activity.map(toEntry) }} />
                  <UpcomingRuns runs={upcomingRuns} />
                </>
              }
              narrow={
                <>
                  <QuickActions />
                  <SystemStatus status={query.error ? undefined : status} />
                </>
              }
            />
          </Stack>
        )}
      </Loaded>
    </>
  );
}
