import type { ReactElement } from 'react';
import type { AuditUser } from '../../contracts/audit.ts';
import { fullName } from '../../contracts/users.ts';
import type { Column } from '../components/DataTable.tsx';
import { FilterSelect, SearchField } from '../components/Filters.tsx';
import { choicesOf } from '../components/Options.tsx';
import { PagedTable } from '../components/PagedTable.tsx';
import { EmptyState } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { TwoLines } from '../components/TwoLines.tsx';
import { ROLE_LABELS } from '../users/roles.ts';
import { FilterCard } from './filters/FilterCard.tsx';
import { MomentFields } from './filters/TimeFields.tsx';
import { useFilters } from './filters/useFilters.ts';
import { PersonCell } from './SubjectLink.tsx';
import { describeMoment, formatMoment } from './time.ts';
import { useAuditList } from './useAuditList.ts';
import { ViewPanel } from './ViewPanel.tsx';
import { useZone } from './zone.ts';

function statusOf({ isActive, awaitsApproval }: AuditUser): ReactElement {
  if (awaitsApproval) return <StatusChip status="warning" label="Awaits approval" />;
  return <StatusChip status={isActive ? 'active' : 'inactive'} />;
}

function columnsIn(zone: string): Column<AuditUser>[] {
  return [
    { label: 'Account', render: (user) => <PersonCell row={user} /> },
    { label: 'Name', render: (user) => <TwoLines main={fullName(user)} note={user.email} /> },
    {
      label: 'Role',
      render: ({ role, isAuditor }) => ROLE_LABELS[role] + (isAuditor ? ', auditor' : ''),
    },
    { label: 'Status', render: statusOf },
    { label: 'Created', nowrap: true, render: ({ createdAt }) => formatMoment(createdAt, zone) },
    {
      label: 'Password Set',
      nowrap: true,
      render: ({ passwordSetAt }) => (passwordSetAt ? formatMoment(passwordSetAt, zone) : 'Never'),
    },
  ];
}

export function AccountsView(): ReactElement {
  const zone = useZone();
  const { get, bind, at } = useFilters();
  const list = useAuditList<AuditUser>('users', {
    query: { at },
    filter: { q: get('q'), role: get('role') },
  });
  const filters = (
    <>
      <SearchField label="Search accounts" {...bind('q')} />
      <FilterSelect
        label="Role"
        all="All Roles"
        choices={choicesOf(ROLE_LABELS)}
        {...bind('role')}
      />
    </>
  );
  return (
    <>
      <FilterCard>
        <MomentFields />
      </FilterCard>
      <ViewPanel title="Accounts" subtitle={describeMoment(at, zone)} list={list} filters={filters}>
        <PagedTable
          label="Accounts"
          list={list}
          columns={columnsIn(zone)}
          empty={<EmptyState title="No such account existed then" />}
        />
      </ViewPanel>
    </>
  );
}
