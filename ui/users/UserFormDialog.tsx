import type { ReactElement } from 'react';
import { MIN_PASSWORD_LENGTH } from '../../contracts/limits.ts';
import { createUser, updateUser, type User } from '../../contracts/users.ts';
import { useSave } from '../api/useSave.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { CheckboxInput, InputRow, SelectInput, TextInput } from '../components/Inputs.tsx';
import { choicesOf } from '../components/Options.tsx';
import type { Outcome } from './OutcomeDialog.tsx';
import { ROLE_LABELS } from './roles.ts';

interface Props {
  /** Without one, the form creates a user. */
  user?: User;
  onOutcome: (outcome: Outcome) => void;
  onClose: () => void;
}

function valuesOf(user: Partial<User> = {}): Record<string, string | boolean> {
  const { firstName = '', lastName = '', username = '', email = '' } = user;
  const { role = 'user', isAuditor = false } = user;
  return { firstName, lastName, username, email, password: '', role, isAuditor };
}

export function UserFormDialog({ user, onOutcome, onClose }: Props): ReactElement {
  const save = useSave('admin/users', user);
  const passwordHelp = user
    ? 'Leave blank to keep the current one. A new one signs the user out everywhere.'
    : `Use ${MIN_PASSWORD_LENGTH} characters or more.`;
  return (
    <FormDialog<Record<string, string | boolean>, object>
      title={user ? 'Edit User' : 'Create New User'}
      subtitle={user?.userId}
      schema={user ? updateUser : createUser}
      defaultValues={valuesOf(user)}
      submitLabel={user ? 'Update User' : 'Create User'}
      onClose={onClose}
      onProblem={(message) => onOutcome({ title: 'Error', message })}
      onSubmit={async (body) => {
        await save(body);
        onOutcome({
          title: 'Success',
          message: `User ${user ? 'updated' : 'created'} successfully!`,
        });
      }}
    >
      <InputRow>
        <TextInput name="firstName" label="First Name" autoComplete="off" autoFocus />
        <TextInput name="lastName" label="Last Name" autoComplete="off" />
      </InputRow>
      <InputRow>
        <TextInput name="username" label="Username" autoComplete="off" />
        <TextInput name="email" label="Email" type="email" autoComplete="off" />
      </InputRow>
      <TextInput
        name="password"
        label="Password"
        type="password"
        autoComplete="new-password"
        helperText={passwordHelp}
      />
      <SelectInput name="role" label="Role" choices={choicesOf(ROLE_LABELS)} />
      <CheckboxInput
        name="isAuditor"
        label="Auditor"
        helperText="May read the audit screens, and needs a grant to upload."
      />
    </FormDialog>
  );
}
