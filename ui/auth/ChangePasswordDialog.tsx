import type { ReactElement } from 'react';
import { PasswordInput, useNotify } from 'react-admin';
import { changePassword } from '../../contracts/auth.ts';
import { useActions } from '../api/data-provider.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { confirmed, NewPasswordInputs, NO_PASSWORD } from './NewPassword.tsx';

const schema = confirmed(changePassword);

export function ChangePasswordDialog({ onClose }: { onClose: () => void }): ReactElement {
  const notify = useNotify();
  const actions = useActions();
  return (
    <FormDialog
      title="Change Password"
      subtitle="You stay signed in here, and are signed out everywhere else."
      size="xs"
      schema={schema}
      defaultValues={{ currentPassword: '', ...NO_PASSWORD }}
      submitLabel="Change Password"
      onClose={onClose}
      onSubmit={async (body) => {
        await actions.changePassword(body);
        notify('Password changed successfully!', { type: 'success' });
      }}
    >
      <PasswordInput
        source="currentPassword"
        label="Current Password"
        autoComplete="current-password"
        autoFocus
      />
      <NewPasswordInputs label="New Password" />
    </FormDialog>
  );
}
