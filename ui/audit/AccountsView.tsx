import { Stack } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { DataTable } from 'react-admin';
import type { AuditUser } from '../../contracts/audit.ts';
import { fullName } from '../../contracts/users.ts';
import { AttributeList } from '../components/AttributeList.tsx';
import { ROLE_LABELS } from '../components/labels.ts';
import { TwoLines } from '../components/Rows.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { SelectFilter } from '../lists/filters.tsx';
import { ListTable } from '../lists/tables.tsx';
import { AuditPanel } from './AuditPanel.tsx';
import { MomentField, personCell, SubjectLink } from './cells.tsx';
import { FilterCard } from './filters/FilterCard.tsx';
import { useFilters } from './filters/useFilters.ts';
import { describeMoment } from './time.ts';

function statusOf({ isActive, awaitsApproval }: AuditUser): ReactElement {
  if (awaitsApproval) return <StatusChip status="warning" label="Awaits approval" />;
  return <StatusChip status={isActive ? 'active' : 'inactive'} />;
}

/** The attributes are their own together with their groups', which is what limited their rows. */
function groupsCell({ groups, allAttributes }: AuditUser): ReactNode {
  if (groups.length === 0 && Object.keys(allAttributes).length === 0) return '-';
  return (
    <>
      <Stack direction="row" sx={{ gap: '4px 12px', mb: 0.5, overflowWrap: 'anywhere' }}>
        {groups.map((group) => (
          <SubjectLink key={group.id} type="group" {...group} />
        ))}
      </Stack>
      <AttributeList attributes={allAttributes} most={10} />
    </>
  );
}

const Col = DataTable.Col<AuditUser>;

export function AccountsView(): ReactElement {
  const { get, at, zone } = useFilters();
  return (
    <>
      <FilterCard asOf />
      <AuditPanel
        title="Accounts"
        subtitle={describeMoment(at, zone)}
        resource="audit/users"
        query={{ at }}
        filter={{ role: get('role') }}
        sort={{ field: 'id', order: 'ASC' }}
        search="Search accounts"
        filters={<SelectFilter source="role" label="Role" all="All Roles" labels={ROLE_LABELS} />}
      >
        <ListTable label="Accounts" empty="No such account existed then">
          <Col label="Account" source="username" render={personCell} />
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
          <Col label="Groups and Attributes" render={groupsCell} />
          <Col label="Status" source="isActive" className="nowrap" render={statusOf} />
          <Col label="Created" source="createdAt" field={MomentField} />
          <Col label="Password Set" source="passwordSetAt" field={MomentField} />
        </ListTable>
      </AuditPanel>
    </>
  );
}
