import AdminPanelSettingsOutlined from '@mui/icons-material/AdminPanelSettingsOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import HowToRegOutlined from '@mui/icons-material/HowToRegOutlined';
import { Stack } from '@mui/material';
import { type ReactElement, useDeferredValue, useState } from 'react';
import { useSearchParams } from 'react-router';
import type { UserStats } from '../../contracts/users.ts';
import { useApi } from '../api/hooks.ts';
import { ROLE_LABELS } from '../components/labels.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Panel } from '../components/Panel.tsx';
import { CreateAction } from '../components/record-dialogs.tsx';
import { StatCard, StatGrid } from '../components/StatCard.tsx';
import { GroupFilter } from '../grants/holder-filters.tsx';
import {
  ClearFilters,
  FilterBar,
  PresetFilter,
  SearchFilter,
  SelectFilter,
} from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { type Outcome, OutcomeDialog } from './OutcomeDialog.tsx';
import { type UserAction, UserActionDialog } from './UserActionDialog.tsx';
import { UserForm } from './UserForm.tsx';
import { UserTable } from './UserTable.tsx';

const STATUSES = {
  Active: { isActive: true },
  Inactive: { isActive: false },
  'Locked out': { isActive: true, lockedOut: true },
};

function UserCards(): ReactElement {
  const { data } = useApi<UserStats>('/admin/user-stats');
  return (
    <StatGrid>
      <StatCard label="Total Users" value={data?.total} icon={<GroupOutlined />} />
      <StatCard label="Active Users" value={data?.active} icon={<HowToRegOutlined />} />
      <StatCard label="Administrators" value={data?.admins} icon={<AdminPanelSettingsOutlined />} />
    </StatGrid>
  );
}

export default function UserList(): ReactElement {
  const isCreating = useSearchParams()[0].has('create');
  const [action, setAction] = useState<UserAction | null>(null);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  // A success shows once its form has closed and handed the focus back, so that it can do the same.
  const isFormOpen = isCreating || action !== null;
  const shown = useDeferredValue(outcome?.title === 'Success' && isFormOpen ? null : outcome);
  return (
    <>
      <PageHeader
        title="User Management"
        subtitle="Who can sign in, and in which role."
        actions={
          <CreateAction
            resource="users"
            label="Create User"
            dialog={(close) => <UserForm onOutcome={setOutcome} onClose={close} />}
          />
        }
      />
      <Stack spacing={2}>
        <UserCards />
        <PagedList resource="users" sort={{ field: 'id', order: 'ASC' }}>
          <Panel>
            <FilterBar>
              <SearchFilter label="Search users" placeholder="Name, username, email or user ID" />
              <SelectFilter
                source="role"
                label="Filter by role"
                all="All Roles"
                labels={ROLE_LABELS}
              />
              <PresetFilter label="Filter by status" all="All Statuses" presets={STATUSES} />
              <GroupFilter />
              <ClearFilters />
            </FilterBar>
            <UserTable onAction={setAction} />
          </Panel>
        </PagedList>
      </Stack>
      {action && (
        <UserActionDialog {...action} onOutcome={setOutcome} onClose={() => setAction(null)} />
      )}
      {shown && <OutcomeDialog {...shown} onClose={() => setOutcome(null)} />}
    </>
  );
}
