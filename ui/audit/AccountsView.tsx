import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { AuditUser } from '../../contracts/audit.ts';
import { fullName } from '../../contracts/users.ts';
import { ROLE_LABELS } from '../components/labels.ts';
import { TwoLines } from '../components/Rows.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { FilterBar, SearchFilter, SelectFilter } from '../lists/filters.tsx';
import { ListTable } from '../lists/tables.tsx';
import { AuditPanel } from './AuditPanel.tsx';
import { Moment, PersonCell } from './cells.tsx';
import { FilterCard, MomentFields } from './filters/inputs.tsx';
import { useFilters } from './filters/useFilters.ts';
import { describeMoment } from './time.ts';
import { useZone } from './zone.ts';

function statusOf({ isActive, awaitsApproval }: AuditUser): ReactElement {
  if (awaitsApproval) return <StatusChip status="warning" label="Awaits approval" />;
  return <StatusChip status={isActive ? 'active' : 'inactive'} />;
}

const Col = DataTable.Col<AuditUser>;

export function AccountsView(): ReactElement {
  const zone = useZone();
  const { get, at } = useFilters();
  const filters = (
    <FilterBar>
      <SearchFilter label="Search accounts" />
      <SelectFilter source="role" label="Role" all="All Roles" labels={ROLE_LABELS} />
    </FilterBar>
  );
  return (
    <>
      <FilterCard>
        <MomentFields />
      </FilterCard>
      <AuditPanel
        title="Accounts"
        subtitle={describeMoment(at, zone)}
        resource="audit/users"
        query={{ at }}
        filter={{ q: get('q'), role: get('role') }}
        sort={{ field: 'id', order: 'ASC' }}
        filters={filters}
      >
        <ListTable label="Accounts" empty="No such account existed then">
          <Col label="Account" source="username" render={(user) => <PersonCell row={user} />} />
          <Col
            label="Name"
            source="firstName"
            render={(user) => <TwoLines main={fullName(user)} note={user.email} />}
          />
          <Col
            label="Role"
            source="role"
            className="nowrap"
            render={({ role, isAuditor }) => ROLE_LABELS[role] + (isAuditor ? ', auditor' : '')}
          />
          <Col label="Status" source="isActive" className="nowrap" render={statusOf} />
          <Col
            label="Created"
            source="createdAt"

            render={({ createdAt }) => <Moment at={createdAt} />}
          />
          <Col
            label="Password Set"
            source="passwordSetAt"

            render={({ passwordSetAt: set }) => (set ? <Moment at={set} /> : 'Never')}
          />
        </ListTable>
      </AuditPanel>
    </>
  );
}
