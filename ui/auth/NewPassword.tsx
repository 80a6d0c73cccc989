import type { ReactElement } from 'react';
import { PasswordInput } from 'react-admin';
import { z } from 'zod';
import { authMessages, changePassword } from '../../contracts/auth.ts';
import { MIN_PASSWORD_LENGTH } from '../../contracts/limits.ts';
import { useActions } from '../api/data-provider.ts';
import { FormDialog } from '../components/FormDialog.tsx';

export const NO_PASSWORD = { password: '', confirmPassword: '' };

/** Adds the form's second password field to a contract, and leaves it out of the body. */
export function confirmed<Body>(schema: z.ZodType<Body>): z.ZodType<Body & object> {
  const matching = z
    .object({
      password: z.string(),
      confirmPassword: z.string().min(1, { error: 'Please repeat the password', abort: true }),
    })
    .refine(({ password, confirmPassword }) => password === confirmPassword, {
      path: ['confirmPassword'],
      error: authMessages.passwordsDiffer,
    })
    .transform((): object => ({}));
  return z.intersection(schema, matching);
}

export function NewPasswordInputs({ label }: { label: string }): ReactElement {
  return (
    <>
      <PasswordInput
        source="password"
        label={label}
        autoComplete="new-password"
        helperText={`Use ${MIN_PASSWORD_LENGTH} characters or more.`}
      />
      <PasswordInput
        source="confirmPassword"
        label="Confirm Password"
        autoComplete="new-password"
      />
    </>
  );
}

const schema = confirmed(changePassword);

export function ChangePasswordDialog({ onClose }: { onClose: () => void }): ReactElement {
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
      onSubmit={actions.changePassword}
      success="Password changed successfully!"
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
