import { Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { useDataProvider } from 'react-admin';
import { fullName, type ManagedUser, type User } from '../../contracts/users.ts';
import { useActions } from '../api/data-provider.ts';
import { useSave } from '../api/hooks.ts';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';
import { formatCount } from '../components/format.ts';
import { personOf } from '../leavers/HandOver.tsx';
import { HandOverDialog } from '../leavers/HandOverDialog.tsx';
import { HandOverGuard } from '../leavers/HandOverGuard.tsx';
import { BulkDialog } from '../lists/BulkDialog.tsx';
import { LeftBehind, type Outcome, type UserDialogProps } from './OutcomeDialog.tsx';
import { UserForm } from './UserForm.tsx';

export interface StatusChange {
  users: User[];
  isActive: boolean;
}

/** Activates or deactivates several users. One who was changed since the list loaded is refused. */
export function BulkStatusDialog(props: StatusChange & { onClose: () => void }): ReactElement {
  const { users, isActive, onClose } = props;
  const dataProvider = useDataProvider();
  const verb = isActive ? 'Activate' : 'Deactivate';
  const effect = isActive ? 'They will be able to sign in.' : 'They will be signed out at once.';
  const dialog = (close: () => void): ReactElement => (
    <BulkDialog
      title={`${verb} Users`}
      message={`Are you sure you want to ${verb.toLowerCase()} ${formatCount(users.length, 'user')}? ${effect}`}
      confirmLabel={verb}
      doneLabel={`${verb}d`}
      destructive={!isActive}
      records={users}
      nameOf={(user) => `${fullName(user)} (${user.username})`}
      act={(user, reason) =>
        dataProvider.update('users', {
          id: user.id,
          data: { isActive, reason, version: user.version },
          previousData: user,
        })
      }
      followUp={(done) => !isActive && done.map((user) => <LeftBehind key={user.id} user={user} />)}
      onClose={close}
    />
  );
  return <HandOverGuard onClose={onClose}>{dialog}</HandOverGuard>;
}

export interface UserAction {
  kind: 'edit' | 'activate' | 'deactivate' | 'delete' | 'reset' | 'unlock' | 'handOver';
  user: ManagedUser;
}

const QUESTIONS = {
  activate: {
    title: 'Activate User',
    message: 'Are you sure you want to activate this user?',
    confirmLabel: 'Activate',
    effect: 'will be able to sign in.',
  },
  deactivate: {
    title: 'Deactivate User',
    message: 'Are you sure you want to deactivate this user?',
    confirmLabel: 'Deactivate',
    destructive: true,
    effect: 'will be signed out at once. Their grants count again if you activate them later.',
  },
  delete: {
    title: 'Delete User',
    message: 'Are you sure you want to delete this user? This action cannot be undone.',
    confirmLabel: 'Delete',
    destructive: true,
    effect: 'will be signed out at once and lose all grants. Their history stays.',
  },
  unlock: {
    title: 'Unlock User',
    message: 'Too many sign-ins as this user have failed. Let them try again now?',
    confirmLabel: 'Unlock',
    effect:
      'keeps the current password. If the failures were not theirs, someone may be guessing it.',
  },
  reset: {
    title: 'Reset Password',
    message: 'Send this user a link to set a new password?',
    confirmLabel: 'Send Reset Link',
    effect: 'keeps the current password until the link is used.',
  },
};

export function UserActionDialog(props: UserAction & UserDialogProps): ReactElement {
  const { kind, user, onOutcome, onClose } = props;
  const dataProvider = useDataProvider();
  const { sendResetLink, unlockUser } = useActions();
  const save = useSave('users', user);
  if (kind === 'edit') return <UserForm {...{ user, onOutcome, onClose }} />;
  if (kind === 'handOver') return <HandOverDialog person={personOf(user)} onClose={onClose} />;

  async function act(reason?: string): Promise<Omit<Outcome, 'title'>> {
    if (kind === 'reset') return sendResetLink(user.id);
    if (kind === 'unlock') {
      await unlockUser(user.id, reason);
      return { message: 'User unlocked successfully!' };
    }
    if (kind === 'delete') {
      await dataProvider.delete('users', { id: user.id, meta: { reason } });
      return { message: 'User deleted successfully!', leaver: user };
    }
    const isActive = kind === 'activate';
    await save({ isActive, reason });
    return { message: `User ${kind}d successfully!`, leaver: isActive ? undefined : user };
  }

  const { effect, ...question } = QUESTIONS[kind];
  return (
    <ConfirmDialog
      {...question}
      askReason={kind !== 'reset'}
      onClose={onClose}
      onProblem={(message) => onOutcome({ title: 'Error', message })}
      onConfirm={async (reason) => onOutcome({ title: 'Success', ...(await act(reason)) })}
    >
      <Typography variant="body2" sx={{ color: 'text.secondary' }}>
        <strong>{fullName(user)}</strong> ({user.username}) {effect}
      </Typography>
    </ConfirmDialog>
  );
}
