import type { ReactElement } from 'react';
import { useDataProvider } from 'react-admin';
import { fullName, type User } from '../../contracts/users.ts';
import { formatCount } from '../components/format.ts';
import { BulkDialog } from '../lists/BulkDialog.tsx';
import { ScheduleOffer } from './ScheduleOffer.tsx';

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
  return (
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
      followUp={(done) =>
        !isActive && done.map(({ id, email }) => <ScheduleOffer key={id} address={email} />)
      }
      onClose={onClose}
    />
  );
}
