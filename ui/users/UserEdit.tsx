import type { ReactElement } from 'react';
import { updateUser, type User } from '../../contracts/users.ts';
import { useSave } from '../api/useSave.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import type { UserDialogProps } from './OutcomeDialog.tsx';
import { UserInputs, type UserValues, valuesOf } from './UserInputs.tsx';

export function UserEdit({
  user,
  onOutcome,
  onClose,
}: UserDialogProps & { user: User }): ReactElement {
  const save = useSave('users', user);
  return (
    <FormDialog<UserValues, object>
      title="Edit User"
      subtitle={user.userId}
      schema={updateUser}
      defaultValues={valuesOf(user)}
      submitLabel="Update User"
      onClose={onClose}
      onProblem={(message) => onOutcome({ title: 'Error', message })}
      onSubmit={async (body) => {
        await save(body);
        onOutcome({ title: 'Success', message: 'User updated successfully!' });
      }}
    >
      <UserInputs passwordHelp="Leave blank to keep the current one. A new one signs the user out everywhere." />
    </FormDialog>
  );
}
