import type { ReactElement } from 'react';
import { BooleanInput, SelectInput, TextInput } from 'react-admin';
import type { User } from '../../contracts/users.ts';
import { InputRow } from '../components/Inputs.tsx';
import { choicesOf, ROLE_LABELS } from '../components/labels.ts';

export type UserValues = Record<string, string | boolean>;

export function valuesOf(user: Partial<User> = {}): UserValues {
  const { firstName = '', lastName = '', username = '', email = '' } = user;
  const { role = 'user', isAuditor = false } = user;
  return { firstName, lastName, username, email, password: '', role, isAuditor };
}

export function UserInputs({ passwordHelp }: { passwordHelp: string }): ReactElement {
  return (
    <>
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
    </>
  );
}
