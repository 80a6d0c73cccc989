import type { ReactElement } from 'react';
import { MIN_PASSWORD_LENGTH } from '../../contracts/limits.ts';
import { createUser } from '../../contracts/users.ts';
import { useSave } from '../api/useSave.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import type { UserDialogProps } from './OutcomeDialog.tsx';
import { UserInputs, type UserValues, valuesOf } from './UserInputs.tsx';

export function UserCreate({ onOutcome, onClose }: UserDialogProps): ReactElement {
  const save = useSave('users');
  return (
    <FormDialog<UserValues, object>
      title="Create New User"
      schema={createUser}
      defaultValues={valuesOf()}
      submitLabel="Create User"
      onClose={onClose}
      onProblem={(message) => onOutcome({ title: 'Error', message })}
      onSubmit={async (body) => {
        await save(body);
        onOutcome({ title: 'Success', message: 'User created successfully!' });
      }}
    >
      <UserInputs passwordHelp={`Use ${MIN_PASSWORD_LENGTH} characters or more.`} />
    </FormDialog>
  );
}
