import BoltOutlined from '@mui/icons-material/BoltOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import ScheduleSendOutlined from '@mui/icons-material/ScheduleSendOutlined';
import VpnKeyOutlined from '@mui/icons-material/VpnKeyOutlined';
import type { ReactElement } from 'react';
import type { GrantStats } from '../../contracts/grants.ts';
import { useApi } from '../api/useApi.ts';
import { StatCard, StatGrid } from '../components/StatCard.tsx';

export function GrantCards(): ReactElement {
  const { data } = useApi<GrantStats>('/admin/access-stats');
  return (
    <StatGrid>
      <StatCard label="Total Users" value={data?.totalUsers} icon={<GroupOutlined />} />
      <StatCard
        label="Active Permissions"
        value={data?.activePermissions}
        icon={<VpnKeyOutlined />}
      />
      <StatCard
        label="Auto Mail Reports"
        value={data?.autoMailReports}
        icon={<ScheduleSendOutlined />}
      />
      <StatCard label="Instant Reports" value={data?.instantReports} icon={<BoltOutlined />} />
    </StatGrid>
  );
}
