import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { changePassword } from '../../contracts/auth.ts';
import { request } from '../api/request.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { TextInput } from '../components/Inputs.tsx';
import { confirmed, NewPasswordInputs, NO_PASSWORD } from './NewPassword.tsx';

const schema = confirmed(changePassword);

export function ChangePasswordDialog({ onClose }: { onClose: () => void }): ReactElement {
  const notify = useNotify();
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
        await request('POST', '/auth/change-password', body);
        notify('Password changed successfully!', { type: 'success' });
      }}
    >
      <TextInput
        name="currentPassword"
        label="Current Password"
        type="password"
        autoComplete="current-password"
        autoFocus
      />
      <NewPasswordInputs label="New Password" />
    </FormDialog>
  );
}
