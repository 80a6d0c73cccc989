import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import EditOutlined from '@mui/icons-material/EditOutlined';
import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import HowToRegOutlined from '@mui/icons-material/HowToRegOutlined';
import PersonOffOutlined from '@mui/icons-material/PersonOffOutlined';
import PersonSearchOutlined from '@mui/icons-material/PersonSearchOutlined';
import { Box, Button } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import { fullName, type ManagedUser, type User } from '../../contracts/users.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { IconAction } from '../components/buttons.tsx';
import { formatDate, formatDateTime } from '../components/format.ts';
import { IconTile } from '../components/IconTile.tsx';
import { ROLE_LABELS } from '../components/labels.ts';
import { TwoLines } from '../components/Rows.tsx';
import { EmptyState } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { ListTable } from '../lists/tables.tsx';
import type { StatusChange, UserAction } from './UserActionDialog.tsx';

const Col = DataTable.Col<ManagedUser>;

interface CellProps {
  user: ManagedUser;
  onAction: (action: UserAction) => void;
}

function Person({ user }: { user: User }): ReactElement {
  const initials = [user.firstName, user.lastName].map((name) => [...name][0]).join('');
  const name = (
    <>
      {fullName(user)}{' '}
      <Box component="span" sx={{ fontWeight: 400, color: 'text.secondary' }}>
        @{user.username}
      </Box>
    </>
  );
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', gap: 1.5, minWidth: 190 }}>
      <IconTile tone={user.isActive ? 'primary' : 'neutral'}>{initials.toUpperCase()}</IconTile>
      <TwoLines main={name} note={user.email} />
    </Box>
  );
}

function Password({ user, onAction }: CellProps): ReactElement {
  return (
    <>
      {user.passwordSetAt ? `Set ${formatDate(user.passwordSetAt)}` : 'Not set'}
      {user.isActive && (
        <Button
          size="small"
          sx={{ ml: 0.5, mr: -0.75, minWidth: 0, px: 0.75 }}
          onClick={() => onAction({ kind: 'reset', user })}
        >
          Reset
        </Button>
      )}
    </>
  );
}

function Roles({ user }: { user: User }): ReactElement {
  const tone = ({ admin: 'secondary', user: 'neutral' } as const)[user.role];
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.5 }}>
      <StatusChip status={user.role} label={ROLE_LABELS[user.role]} tone={tone} />
      {user.isAuditor && <StatusChip status="auditor" label="Auditor" />}
    </Box>
  );
}

function Status({ user, onAction }: CellProps): ReactElement {
  if (user.awaitsApproval) return <StatusChip status="warning" label="Awaits approval" />;
  if (!user.isActive) return <StatusChip status="inactive" label="Inactive" />;
  if (!user.lockedUntil) return <StatusChip status="active" label="Active" />;
  return (
    <Box
      sx={{ display: 'grid', justifyItems: 'start' }}
      title={`Until ${formatDateTime(user.lockedUntil)}`}
    >
      <StatusChip status="warning" label="Locked out" />
      <Button
        size="small"
        sx={{ minWidth: 0, px: 1 }}
        onClick={() => onAction({ kind: 'unlock', user })}
      >
        Unlock
      </Button>
    </Box>
  );
}

function Buttons({ user, isSelf, onAction }: CellProps & { isSelf: boolean }): ReactElement {
  return (
    <Box sx={{ display: 'flex', mx: -0.75 }}>
      <IconAction label="Edit" onClick={() => onAction({ kind: 'edit', user })}>
        <EditOutlined />
      </IconAction>
      <IconAction label="History" to={`/audit/history/user/${user.id}`}>
        <HistoryOutlined />
      </IconAction>
      <IconAction
        label={user.isActive ? 'Deactivate' : 'Activate'}
        onClick={() => onAction({ kind: user.isActive ? 'deactivate' : 'activate', user })}
      >
        {user.isActive ? <PersonOffOutlined /> : <HowToRegOutlined />}
      </IconAction>
      {!isSelf && (
        <IconAction label="Delete" onClick={() => onAction({ kind: 'delete', user })}>
          <DeleteOutlined />
        </IconAction>
      )}
    </Box>
  );
}

type OnBulk = (change: StatusChange) => void;

/** Each button takes only the selected users that it would change. */
function BulkButtons({ users, onBulk }: { users: User[]; onBulk: OnBulk }): ReactElement[] {
  return [true, false].map((isActive) => {
    const changed = users.filter((user) => user.isActive !== isActive);
    const label = isActive ? 'Activate' : 'Deactivate';
    return (
      <Button
        key={label}
        size="small"
        color={isActive ? 'primary' : 'error'}
        disabled={changed.length === 0}
        onClick={() => onBulk({ users: changed, isActive })}
      >
        {label} Selected
      </Button>
    );
  });
}

export function UserTable({
  onAction,
  onBulk,
}: Pick<CellProps, 'onAction'> & { onBulk: OnBulk }): ReactElement {
  const ownId = useCurrentUser().user.id;
  return (
    <ListTable<ManagedUser>
      label="Users"
      empty={
        <EmptyState
          icon={<PersonSearchOutlined />}
          title="No users found"
          description="Try another search or filter."
        />
      }
      isRowSelectable={({ id }) => id !== ownId}
      bulkActions={(users) => <BulkButtons users={users} onBulk={onBulk} />}
    >
      <Col label="User" source="name" render={(user) => <Person user={user} />} />
      <Col label="User ID" source="id" className="nowrap" render={(user) => user.userId} />
      <Col
        label="Password"
        className="nowrap"
        render={(user) => <Password user={user} onAction={onAction} />}
      />
      <Col label="Role" source="role" className="nowrap" render={(user) => <Roles user={user} />} />
      <Col
        label="Status"
        source="isActive"
        className="nowrap"
        render={(user) => <Status user={user} onAction={onAction} />}
      />
      <Col
        label="Last Login"
        source="lastLogin"
        render={(user) => (user.lastLogin ? formatDateTime(user.lastLogin) : 'Never')}
      />
      <Col
        label="Actions"
        className="nowrap"
        width={130}
        render={(user) => <Buttons user={user} isSelf={user.id === ownId} onAction={onAction} />}
      />
    </ListTable>
  );
}
