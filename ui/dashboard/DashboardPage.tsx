import BoltOutlined from '@mui/icons-material/BoltOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import ScheduleSendOutlined from '@mui/icons-material/ScheduleSendOutlined';
import SettingsOutlined from '@mui/icons-material/SettingsOutlined';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import { Stack } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import type { Dashboard, DashboardActivity, DashboardStats } from '../../contracts/dashboard.ts';
import { LIVE_REFRESH_MS, useApi } from '../api/hooks.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { type ActivityEntry, ActivityPanel } from '../components/ActivityPanel.tsx';
import { RefreshButton } from '../components/buttons.tsx';
import { formatNumber } from '../components/format.ts';
import { IconTile } from '../components/IconTile.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Columns, Panel } from '../components/Panel.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { StatCard, StatGrid } from '../components/StatCard.tsx';
import { Loaded } from '../components/States.tsx';
import { useMayCreateReports } from '../folders/useAuthoring.ts';
import { LeaversPanel } from '../leavers/LeaversPanel.tsx';
import { ReviewsPanel } from '../reviews/ReviewsPanel.tsx';
import { FailedDeliveries, SystemStatus, UpcomingRuns } from './panels.tsx';
import { PersonalPanels } from './PersonalPanels.tsx';
import { WaitingPanel } from './WaitingPanel.tsx';

const ICONS = {
  automail: <ScheduleSendOutlined />,
  instant: <BoltOutlined />,
  upload: <UploadFileOutlined />,
  system: <SettingsOutlined />,
};

function toEntry({ type, message, ...entry }: DashboardActivity): ActivityEntry {
  return { ...entry, icon: ICONS[type], text: message };
}

function tally(counts: { total: number; active: number }): { value: number; note: string } {
  return { value: counts.total, note: `${formatNumber(counts.active)} active` };
}

function DashboardCards({ stats }: { stats: DashboardStats }): ReactElement {
  return (
    <StatGrid>
      <StatCard label="Auto Mail Reports" icon={ICONS.automail} {...tally(stats.autoMailReports)} />
      <StatCard label="Instant Reports" icon={ICONS.instant} {...tally(stats.instantReports)} />
      <StatCard label="Master Uploads" icon={ICONS.upload} {...tally(stats.masterUploads)} />
      <StatCard
        label="Active Users"
        icon={<GroupOutlined />}
        value={stats.users.active}
        note={`+${formatNumber(stats.users.newThisMonth)} this month`}
      />
    </StatGrid>
  );
}

function QuickAction(props: {
  to: string;
  label: string;
  note: string;
  icon: ReactNode;
}): ReactElement {
  return (
    <Row to={props.to}>
      <IconTile>{props.icon}</IconTile>
      <TwoLines main={props.label} note={props.note} />
    </Row>
  );
}

function QuickActions(): ReactElement {
  const { may } = useCurrentUser();
  const mayCreate = useMayCreateReports();
  return (
    <Panel title="Quick Actions">
      <Rows>
        <QuickAction
          to={mayCreate ? '/auto-mail?create=1' : '/auto-mail'}
          label="Create Auto Mail Report"
          note={mayCreate ? 'Mail a query on a schedule' : 'Administrators create these. See yours'}
          icon={ICONS.automail}
        />
        <QuickAction
          to="/instant-reports"
          label="Generate Instant Report"
          note="Run a report over a date range"
          icon={ICONS.instant}
        />
        <QuickAction
          to="/master-upload"
          label="Upload Master Data"
          note="Load a spreadsheet into a table"
          icon={ICONS.upload}
        />
        {may('manageUsers') && (
          <QuickAction
            to="/users"
            label="Manage Users"
            note="Add, approve or deactivate accounts"
            icon={<GroupOutlined />}
          />
        )}
      </Rows>
    </Panel>
  );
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
        {({ stats, activity, status, failedDeliveries, upcomingRuns, ...own }) => (
          <Stack spacing={2}>
            <PersonalPanels {...own} stats={stats} />
            <DashboardCards stats={stats} />
            <Columns
              wide={
                <>
                  <FailedDeliveries failed={failedDeliveries} />
                  <WaitingPanel {...own} />
                  <ReviewsPanel />
                  <LeaversPanel />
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
