import AssessmentOutlined from '@mui/icons-material/AssessmentOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import MailOutlined from '@mui/icons-material/MailOutlined';
import StorageOutlined from '@mui/icons-material/StorageOutlined';
import type { ReactElement } from 'react';
import type { DatabaseStats } from '../../contracts/administration.ts';
import { LIVE_REFRESH_MS, useApi, useConfig } from '../api/useApi.ts';
import { formatBytes, formatCount, formatNumber, formatRelative } from '../components/format.ts';
import { StatCard, StatGrid } from '../components/StatCard.tsx';

export function DatabaseCards(): ReactElement {
  const isOutbox = useConfig()?.mail === 'outbox';
  const { data } = useApi<DatabaseStats>('/admin/database-stats', {
    refetchInterval: LIVE_REFRESH_MS,
  });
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
