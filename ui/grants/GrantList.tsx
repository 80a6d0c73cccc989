import BoltOutlined from '@mui/icons-material/BoltOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import ScheduleSendOutlined from '@mui/icons-material/ScheduleSendOutlined';
import VpnKeyOutlined from '@mui/icons-material/VpnKeyOutlined';
import { Stack } from '@mui/material';
import type { ReactElement } from 'react';
import type { GrantStats } from '../../contracts/grants.ts';
import { useApi } from '../api/hooks.ts';
import { TARGET_TYPE_LABELS } from '../components/labels.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Panel } from '../components/Panel.tsx';
import { CreateAction } from '../components/record-dialogs.tsx';
import { StatCard, StatGrid } from '../components/StatCard.tsx';
import { useLeaverOffer } from '../leavers/useLeaverOffer.tsx';
import {
  ClearFilters,
  FilterBar,
  PresetFilter,
  SearchFilter,
  SelectFilter,
} from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { GrantDialog } from './GrantDialog.tsx';
import { GrantTable } from './GrantTable.tsx';
import { GroupsOfUser } from './GroupsOfUser.tsx';
import { GranteeFilter, GroupFilter } from './holder-filters.tsx';

const LEVELS = {
  Read: { accessLevel: 'read' },
  Write: { accessLevel: 'write' },
  Execute: { accessLevel: 'execute' },
  'Run only': { accessLevel: 'execute', runOnly: true },
};

function GrantCards(): ReactElement {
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

function GrantFilters(): ReactElement {
  return (
    <FilterBar>
      <SearchFilter label="Search grants" />
      <GranteeFilter />
      <GroupFilter />
      <SelectFilter
        source="resourceType"
        label="Filter by resource type"
        all="All Resource Types"
        labels={TARGET_TYPE_LABELS}
      />
      <PresetFilter label="Filter by access level" all="All Levels" presets={LEVELS} />
      <ClearFilters always />
    </FilterBar>
  );
}

export default function GrantList(): ReactElement {
  const leavers = useLeaverOffer();
  return (
    <>
      <PageHeader
        title="Access Control"
        subtitle="What each regular user and group may see, edit and run. Administrators may do everything."
        actions={
          <CreateAction
            resource="access-control"
            label="Grant Access"
            dialog={(close) => <GrantDialog onEditingLost={leavers.check} onClose={close} />}
          />
        }
      />
      <Stack spacing={2}>
        <GrantCards />
        <PagedList resource="access-control" sort={{ field: 'grantedAt', order: 'DESC' }}>
          <Panel>
            <GrantFilters />
            <GroupsOfUser />
            <GrantTable onEditingLost={leavers.check} />
          </Panel>
        </PagedList>
      </Stack>
      {leavers.offer}
    </>
  );
}
