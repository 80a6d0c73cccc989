import { Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { BooleanInput, SelectInput, TextInput } from 'react-admin';
import { may } from '../../contracts/access.ts';
import { MIN_PASSWORD_LENGTH } from '../../contracts/limits.ts';
import { createUser, type ManagedUser, updateUser, type User } from '../../contracts/users.ts';
import { useSave } from '../api/hooks.ts';
import { type AttributeRow, attributesOf, rowsOf } from '../components/attribute-rows.ts';
import { AttributesInput } from '../components/AttributesInput.tsx';
import { FormDialog } from '../components/FormDialog.tsx';
import { InputRow } from '../components/Inputs.tsx';
import { choicesOf, ROLE_LABELS } from '../components/labels.ts';
import { FromGroups } from './FromGroups.tsx';
import type { UserDialogProps } from './OutcomeDialog.tsx';

type UserValues = Pick<
  User,
  'firstName' | 'lastName' | 'username' | 'email' | 'role' | 'isAuditor'
> & {
  password: string;
  attributes: AttributeRow[];
};

function valuesOf(user: Partial<User> = {}): UserValues {
  const { firstName = '', lastName = '', username = '', email = '' } = user;
  const { role = 'user', isAuditor = false } = user;
  const attributes = rowsOf(user.attributes);
  return { firstName, lastName, username, email, password: '', role, isAuditor, attributes };
}

/** Edits `user`, or creates one if there is none. */
export function UserForm(props: UserDialogProps & { user?: ManagedUser }): ReactElement {
  const { user, onOutcome, onClose } = props;
  const save = useSave('users', user);
  const groups = user?.groups ?? [];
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
      toInput={(values) => ({ ...values, attributes: attributesOf(values.attributes) })}
      submitLabel={user ? 'Update User' : 'Create User'}
      onClose={onClose}
      onProblem={(message) => onOutcome({ title: 'Error', message })}
      onSubmit={async (body) => {
        const saved = await save(body);
        const isDemoted = user && may(user, 'seeEverything') && !may(saved, 'seeEverything');
        onOutcome({ title: 'Success', message: success, demoted: isDemoted ? saved : undefined });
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
      {groups.length > 0 && (
        <Typography variant="body2" sx={{ overflowWrap: 'anywhere' }}>
          Member of {groups.map(({ name }) => name).join(', ')}
        </Typography>
      )}
      <AttributesInput>
        {user && groups.length > 0 && <FromGroups userId={user.id} />}
      </AttributesInput>
    </FormDialog>
  );
}
