import BoltOutlined from '@mui/icons-material/BoltOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import ScheduleSendOutlined from '@mui/icons-material/ScheduleSendOutlined';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import type { ReactElement } from 'react';
import type { DashboardStats } from '../../contracts/dashboard.ts';
import { formatNumber } from '../components/format.ts';
import { StatCard, StatGrid } from '../components/StatCard.tsx';

export function DashboardCards({ stats }: { stats: DashboardStats }): ReactElement {
  const tallies = [
    { label: 'Auto Mail Reports', icon: <ScheduleSendOutlined />, ...stats.autoMailReports },
    { label: 'Instant Reports', icon: <BoltOutlined />, ...stats.instantReports },
    { label: 'Master Uploads', icon: <UploadFileOutlined />, ...stats.masterUploads },
  ];
  return (
    <StatGrid>
      {tallies.map(({ label, icon, total, active }) => (
        <StatCard
          key={label}
          label={label}
          icon={icon}
          value={total}
          note={`${formatNumber(active)} active`}
        />
      ))}
      <StatCard
        label="Active Users"
        icon={<GroupOutlined />}
        value={stats.users.active}
        note={`+${formatNumber(stats.users.newThisMonth)} this month`}
      />
    </StatGrid>
  );
}
