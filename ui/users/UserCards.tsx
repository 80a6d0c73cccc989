import AdminPanelSettingsOutlined from '@mui/icons-material/AdminPanelSettingsOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import HowToRegOutlined from '@mui/icons-material/HowToRegOutlined';
import type { ReactElement } from 'react';
import type { UserStats } from '../../contracts/users.ts';
import { useApi } from '../api/useApi.ts';
import { StatCard, StatGrid } from '../components/StatCard.tsx';

export function UserCards(): ReactElement {
  const { data } = useApi<UserStats>('/admin/user-stats');
  return (
    <StatGrid>
      <StatCard label="Total Users" value={data?.total} icon={<GroupOutlined />} />
      <StatCard label="Active Users" value={data?.active} icon={<HowToRegOutlined />} />
      <StatCard label="Administrators" value={data?.admins} icon={<AdminPanelSettingsOutlined />} />
    </StatGrid>
  );
}
