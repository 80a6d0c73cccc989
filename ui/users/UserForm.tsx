import type { ReactElement } from 'react';
import { BooleanInput, SelectInput, TextInput } from 'react-admin';
import { MIN_PASSWORD_LENGTH } from '../../contracts/limits.ts';
import { createUser, updateUser, type User } from '../../contracts/users.ts';
import { useSave } from '../api/hooks.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { InputRow } from '../components/Inputs.tsx';
import { choicesOf, ROLE_LABELS } from '../components/labels.ts';
import type { UserDialogProps } from './OutcomeDialog.tsx';

type UserValues = Record<string, string | boolean>;

function valuesOf(user: Partial<User> = {}): UserValues {
  const { firstName = '', lastName = '', username = '', email = '' } = user;
  const { role = 'user', isAuditor = false } = user;
  return { firstName, lastName, username, email, password: '', role, isAuditor };
}

/** Edits `user`, or creates one if there is none. */
export function UserForm(props: UserDialogProps & { user?: User }): ReactElement {
  const { user, onOutcome, onClose } = props;
  const save = useSave('users', user);
  const success = `User ${user ? 'updated' : 'created'} successfully!`;
  const passwordHelp = user
    ? 'Leave blank to keep the current one. A new one signs the user out everywhere.'
    : `Use ${MIN_PASSWORD_LENGTH} characters or more.`;
  return (
    <FormDialog<UserValues, object>
      title={user ? 'Edit User' : 'Create New User'}
      subtitle={user?.userId}
      schema={user ? updateUser : createUser}
      defaultValues={valuesOf(user)}
      submitLabel={user ? 'Update User' : 'Create User'}
      onClose={onClose}
      onProblem={(message) => onOutcome({ title: 'Error', message })}
      onSubmit={async (body) => {
        await save(body);
        onOutcome({ title: 'Success', message: success });
      }}
    >
      <InputRow>
        <TextInput source="firstName" label="First Name" autoComplete="off" autoFocus />
        <TextInput source="lastName" label="Last Name" autoComplete="off" />
      </InputRow>
      <InputRow>
        <TextInput source="username" label="Username" autoComplete="off" />
        <TextInput source="email" label="Email" type="email" autoComplete="off" />
      </InputRow>
      <TextInput
        source="password"
        label="Password"
        type="password"
        autoComplete="new-password"
        helperText={passwordHelp}
      />
      <SelectInput isRequired source="role" label="Role" choices={choicesOf(ROLE_LABELS)} />
      <BooleanInput
        source="isAuditor"
        label="Auditor"
        helperText="May read the audit screens, and needs a grant to upload."
      />
    </FormDialog>
  );
}
