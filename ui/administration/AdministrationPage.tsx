import AssessmentOutlined from '@mui/icons-material/AssessmentOutlined';
import BoltOutlined from '@mui/icons-material/BoltOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import Login from '@mui/icons-material/Login';
import MailOutlined from '@mui/icons-material/MailOutlined';
import PersonAddOutlined from '@mui/icons-material/PersonAddOutlined';
import StorageOutlined from '@mui/icons-material/StorageOutlined';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import { Box, Card, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { useGetList } from 'react-admin';
import type {
  AdminActivity,
  DatabaseStats,
  HealthTile,
  ProbeResult,
  SystemHealth,
} from '../../contracts/administration.ts';
import { LIVE_REFRESH_MS, useApi, useConfig } from '../api/hooks.ts';
import { type ActivityEntry, ActivityPanel } from '../components/ActivityPanel.tsx';
import { RefreshButton } from '../components/buttons.tsx';
import { formatBytes, formatCount, formatNumber, formatRelative } from '../components/format.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Columns } from '../components/Panel.tsx';
import { StatCard, StatGrid } from '../components/StatCard.tsx';
import { StatusChip, toneOf } from '../components/StatusChip.tsx';
import { Backups } from './Backups.tsx';
import { Operations } from './Operations.tsx';

const LIVE = { refetchInterval: LIVE_REFRESH_MS };

const TILES: [HealthTile, string][] = [
  ['database', 'Database'],
  ['emailService', 'Email Service'],
  ['storage', 'Storage'],
  ['performance', 'Performance'],
];
/** It is there only if there are destinations, and has a row to itself. */
const DESTINATIONS: [HealthTile, string] = ['destinations', 'Destinations'];

function Probe({ name, status, message }: ProbeResult): ReactElement {
  const color = status === 'healthy' ? 'text.secondary' : `${toneOf(status)}.main`;
  return (
    <Box sx={{ typography: 'caption', color, overflowWrap: 'anywhere' }}>
      <Box component="span" sx={{ fontWeight: 600 }}>
        {name}:
      </Box>{' '}
      {message}
    </Box>
  );
}

function HealthTiles(): ReactElement {
  const { data, error } = useApi<SystemHealth>('/admin/system-health', LIVE);
  // An old "healthy" must not stay up when the check itself fails.
  const health = error ? undefined : data;
  const tiles = health?.destinations ? [...TILES, DESTINATIONS] : TILES;
  const gridTemplateColumns = { xs: '1fr', sm: '1fr 1fr', md: 'repeat(4, 1fr)' };
  return (
    <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns }}>
      {tiles.map(([tile, label]) => (
        <Card
          key={tile}
          role="group"
          aria-label={label}
          sx={{
            p: 2,
            gridColumn: tile === 'destinations' ? '1 / -1' : undefined,
            borderColor: health?.[tile] === 'error' ? 'error.main' : 'divider',
          }}
        >
          <Box
            sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between', mb: 1 }}
          >
            <Typography variant="h3" component="h2">
              {label}
            </Typography>
            <StatusChip status={health?.[tile] ?? (error ? 'unknown' : 'checking')} />
          </Box>
          {health?.details
            .filter((probe) => probe.tile === tile)
            .map((probe) => (
              <Probe key={probe.name} {...probe} />
            ))}
          {error && (
            <Box sx={{ typography: 'caption', color: 'text.secondary' }}>{error.message}</Box>
          )}
        </Card>
      ))}
    </Box>
  );
}

function DatabaseCards(): ReactElement {
  const isOutbox = useConfig()?.mail === 'outbox';
  const { data } = useApi<DatabaseStats>('/admin/database-stats', LIVE);
  return (
    <StatGrid>
      <StatCard
        label="Total Users"
        icon={<GroupOutlined />}
        value={data?.totalUsers}
        note={data && `${formatNumber(data.activeUsers)} active`}
      />
      <StatCard
        label="Total Reports"
        icon={<AssessmentOutlined />}
        value={data?.totalReports}
        note={
          data &&
          `${formatCount(data.totalExecutions, 'execution')} · ${formatCount(data.totalUploads, 'upload')}`
        }
      />
      <StatCard
        label="Emails Sent"
        icon={<MailOutlined />}
        value={data?.emailsSent}
        note={isOutbox ? 'Mail is kept in the outbox, not sent' : 'Accepted by the mail server'}
      />
      <StatCard
        label="Database Size"
        icon={<StorageOutlined />}
        value={data && formatBytes(data.databaseSize)}
        note={data && `Last backup: ${data.lastBackup ? formatRelative(data.lastBackup) : 'never'}`}
      />
    </StatGrid>
  );
}

const ICONS = {
  login: <Login />,
  report_run: <BoltOutlined />,
  upload: <UploadFileOutlined />,
  email_sent: <MailOutlined />,
  user_created: <PersonAddOutlined />,
};

function toEntry({ id, type, user, description, timestamp, status }: AdminActivity): ActivityEntry {
  return { id, icon: ICONS[type], text: description, who: user, time: timestamp, status };
}

function AdminActivityPanel(): ReactElement {
  const list = useGetList<AdminActivity>(
    'database/recent-activity',
    { sort: { field: 'timestamp', order: 'DESC' }, pagination: { page: 1, perPage: 10 } },
    LIVE,
  );
  return <ActivityPanel query={{ ...list, data: list.data?.map(toEntry) }} />;
}

export default function AdministrationPage(): ReactElement {
  return (
    <>
      <PageHeader
        title="Database Administration"
        subtitle="Health, activity and upkeep of this installation."
        actions={<RefreshButton />}
      />
      <Stack spacing={2}>
        <HealthTiles />
        <DatabaseCards />
        <Columns
          wide={<AdminActivityPanel />}
          narrow={
            <>
              <Operations />
              <Backups />
            </>
          }
        />
      </Stack>
    </>
  );
}
