import Button from '@mui/material/Button';
import { type ReactElement, useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import { resetPassword } from '../../contracts/auth.ts';
import { request } from '../api/request.ts';
import { AuthCard, AuthLink } from './AuthCard.tsx';
import { AuthForm } from './AuthForm.tsx';
import { confirmed, NewPasswordInputs, NO_PASSWORD } from './NewPassword.tsx';

const schema = confirmed(resetPassword);

export function ResetPasswordPage(): ReactElement {
  const token = useSearchParams()[0].get('token');
  const [isDone, setDone] = useState(false);
  const footer = <AuthLink to="/forgot-password">Request a new link</AuthLink>;

  if (!token) {
    const subtitle = 'This link is incomplete. Please open the whole link from the mail.';
    return <AuthCard title="Set Your Password" subtitle={subtitle} footer={footer} />;
  }
  if (isDone) {
    return (
      <AuthCard title="Password Set" subtitle="You can now sign in with your new password.">
        <Button variant="contained" component={Link} to="/login" replace>
          Back to Login
        </Button>
      </AuthCard>
    );
  }
  return (
    <AuthCard title="Set Your Password" subtitle="This link works once." footer={footer}>
      <AuthForm
        schema={schema}
        defaultValues={{ token, ...NO_PASSWORD }}
        submitLabel="Set Password"
        onSubmit={async (body) => {
          await request('POST', '/auth/reset-password', body);
          setDone(true);
        }}
      >
        <NewPasswordInputs label="New Password" />
      </AuthForm>
    </AuthCard>
  );
}
