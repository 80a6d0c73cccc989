import HowToRegOutlined from '@mui/icons-material/HowToRegOutlined';
import MoveUpOutlined from '@mui/icons-material/MoveUpOutlined';
import PersonOffOutlined from '@mui/icons-material/PersonOffOutlined';
import PersonSearchOutlined from '@mui/icons-material/PersonSearchOutlined';
import { Box, Button } from '@mui/material';
import { type ComponentType, type ReactElement, useState } from 'react';
import { DataTable } from 'react-admin';
import { fullName, type ManagedUser, type User } from '../../contracts/users.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { IconAction } from '../components/buttons.tsx';
import { formatDate, formatDateTime, formatSome } from '../components/format.ts';
import { IconTile } from '../components/IconTile.tsx';
import { ROLE_LABELS } from '../components/labels.ts';
import { TwoLines } from '../components/Rows.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { AddToGroupDialog } from '../groups/AddToGroupDialog.tsx';
import { InstantField, ListTable } from '../lists/tables.tsx';
import { BulkStatusDialog, type StatusChange, type UserAction } from './UserActionDialog.tsx';

const Col = DataTable.Col<ManagedUser>;

interface CellProps {
  user: ManagedUser;
  open: (kind: UserAction['kind']) => void;
}

function personCell(user: ManagedUser): ReactElement {
  const initials = [user.firstName, user.lastName].map((name) => [...name][0]).join('');
  const name = (
    <>
      {fullName(user)}{' '}
      <Box component="span" sx={{ fontWeight: 400, color: 'text.secondary' }}>
        @{user.username}
      </Box>
    </>
  );
  const groups = user.groups.map((group) => group.name);
  const note = (
    <>
      {user.email}
      {groups.length > 0 && <div>Member of {formatSome(groups, 3)}</div>}
    </>
  );
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', gap: 1.5, minWidth: 190 }}>
      <IconTile tone={user.isActive ? 'primary' : 'neutral'}>{initials.toUpperCase()}</IconTile>
      <TwoLines main={name} note={note} />
    </Box>
  );
}

function Password({ user, open }: CellProps): ReactElement {
  return (
    <>
      {user.passwordSetAt ? `Set ${formatDate(user.passwordSetAt)}` : 'Not set'}
      {user.isActive && (
        <Button
          size="small"
          sx={{ ml: 0.5, mr: -0.75, minWidth: 0, px: 0.75 }}
          onClick={() => open('reset')}
        >
          Reset
        </Button>
      )}
    </>
  );
}

function rolesCell(user: User): ReactElement {
  const tone = ({ admin: 'secondary', user: 'neutral' } as const)[user.role];
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.5 }}>
      <StatusChip status={user.role} label={ROLE_LABELS[user.role]} tone={tone} />
      {user.isAuditor && <StatusChip status="auditor" label="Auditor" />}
    </Box>
  );
}

function Status({ user, open }: CellProps): ReactElement {
  if (user.awaitsApproval) return <StatusChip status="warning" label="Awaits approval" />;
  if (!user.isActive) return <StatusChip status="inactive" label="Inactive" />;
  if (!user.lockedUntil) return <StatusChip status="active" label="Active" />;
  return (
    <Box
      sx={{ display: 'grid', justifyItems: 'start' }}
      title={`Until ${formatDateTime(user.lockedUntil)}`}
    >
      <StatusChip status="warning" label="Locked out" />
      <Button size="small" sx={{ minWidth: 0, px: 1 }} onClick={() => open('unlock')}>
        Unlock
      </Button>
    </Box>
  );
}

function Buttons({ user, open }: CellProps): ReactElement {
  const isSelf = useCurrentUser().user.id === user.id;
  return (
    <Box sx={{ display: 'flex', mx: -0.75 }}>
      <IconAction label="Edit" onClick={() => open('edit')} />
      <IconAction label="History" to={`/audit/history/user/${user.id}`} />
      <IconAction label="Hand Over" onClick={() => open('handOver')}>
        <MoveUpOutlined />
      </IconAction>
      <IconAction
        label={user.isActive ? 'Deactivate' : 'Activate'}
        onClick={() => open(user.isActive ? 'deactivate' : 'activate')}
      >
        {user.isActive ? <PersonOffOutlined /> : <HowToRegOutlined />}
      </IconAction>
      {!isSelf && <IconAction label="Delete" onClick={() => open('delete')} />}
    </Box>
  );
}

export function UserTable({ onAction }: { onAction: (action: UserAction) => void }): ReactElement {
  const [bulk, setBulk] = useState<StatusChange | null>(null);
  const [joining, setJoining] = useState<User[] | null>(null);
  const ownId = useCurrentUser().user.id;
  const cellOf = (Cell: ComponentType<CellProps>) => (user: ManagedUser) => (
    <Cell user={user} open={(kind) => onAction({ kind, user })} />
  );

  /** Each button takes only the selected users that it would change. */
  function bulkButton(selected: User[], isActive: boolean): ReactElement {
    const users = selected.filter((user) => user.isActive !== isActive);
    const label = isActive ? 'Activate' : 'Deactivate';
    return (
      <Button
        key={label}
        size="small"
        color={isActive ? 'primary' : 'error'}
        disabled={users.length === 0}
        onClick={() => setBulk({ users, isActive })}
      >
        {label} Selected
      </Button>
    );
  }

  return (
    <>
      <ListTable<ManagedUser>
        label="Users"
        empty={{
          icon: <PersonSearchOutlined />,
          title: 'No users found',
          description: 'Try another search or filter.',
        }}
        isRowSelectable={({ id }) => id !== ownId}
        bulkActions={(users) => [
          <Button key="group" size="small" onClick={() => setJoining(users)}>
            Add to Group
          </Button>,
          bulkButton(users, true),
          bulkButton(users, false),
        ]}
      >
        <Col label="User" source="name" render={personCell} />
        <Col label="User ID" source="id" className="nowrap" render={(user) => user.userId} />
        <Col label="Password" className="nowrap" render={cellOf(Password)} />
        <Col label="Role" source="role" className="nowrap" render={rolesCell} />
        <Col label="Status" source="isActive" className="nowrap" render={cellOf(Status)} />
        <Col label="Last Login" source="lastLogin" field={InstantField} />
        <Col label="Actions" className="nowrap" width={130} render={cellOf(Buttons)} />
      </ListTable>
      {joining && <AddToGroupDialog users={joining} onClose={() => setJoining(null)} />}
      {bulk && <BulkStatusDialog {...bulk} onClose={() => setBulk(null)} />}
    </>
  );
}
