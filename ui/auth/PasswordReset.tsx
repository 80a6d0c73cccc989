import { Button, Typography } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { TextInput } from 'react-admin';
import { Link, useSearchParams } from 'react-router';
import { forgotPassword, resetPassword } from '../../contracts/auth.ts';
import { isRefusal } from '../api/api-error.ts';
import { useActions } from '../api/data-provider.ts';
import { useConfig } from '../api/hooks.ts';
import { LoadingState } from '../components/States.tsx';
import { AuthCard, AuthForm, AuthLink } from './AuthCard.tsx';
import { confirmed, NewPasswordInputs, NO_PASSWORD } from './NewPassword.tsx';

export function ForgotPasswordPage(): ReactElement {
  const actions = useActions();
  const isOutbox = useConfig()?.mail === 'outbox';
  const [answer, setAnswer] = useState<{ email: string; message: string } | null>(null);
  const footer = <AuthLink to="/login">Back to Login</AuthLink>;

  async function send(body: { email: string }): Promise<void> {
    const { message } = await actions.forgotPassword(body);
    setAnswer({ email: body.email, message });
  }

  if (answer) {
    return (
      <AuthCard title="Check Your Email" subtitle={answer.message} footer={footer}>
        <Typography variant="body2" sx={{ overflowWrap: 'anywhere' }}>
          You entered <strong>{answer.email}</strong>.
        </Typography>
        <Button variant="outlined" autoFocus onClick={() => setAnswer(null)}>
          Try Again
        </Button>
      </AuthCard>
    );
  }
  const subtitle = isOutbox
    ? 'No mail server is set up, so an administrator has to pass the link on to you.'
    : 'We will mail you a link to set a new one.';
  return (
    <AuthCard title="Forgot Password" subtitle={subtitle} footer={footer}>
      <AuthForm
        schema={forgotPassword}
        defaultValues={{ email: '' }}
        submitLabel="Send Reset Link"
        failure="Failed to send reset email. Please try again."
        onSubmit={send}
      >
        <TextInput source="email" label="Email" type="email" autoComplete="email" autoFocus />
      </AuthForm>
    </AuthCard>
  );
}

export function ResetPasswordPage(): ReactElement {
  const token = useSearchParams()[0].get('token') ?? '';
  const actions = useActions();
  const link = useQuery({
    queryKey: ['reset-link', token],
    queryFn: () => actions.checkResetLink(token).then(() => true),
    enabled: token !== '',
    refetchOnWindowFocus: false,
  });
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
  // If the link could not be checked, the reset itself will tell.
  if (isRefusal(link.error) && link.error.status === 400) {
    return <AuthCard title="Set Your Password" subtitle={link.error.message} footer={footer} />;
  }
  return (
    <AuthCard title="Set Your Password" subtitle="This link works once." footer={footer}>
      {!link.isFetched ? (
        <LoadingState />
      ) : (
        <AuthForm
          schema={confirmed(resetPassword)}
          defaultValues={{ token, ...NO_PASSWORD }}
          submitLabel="Set Password"
          onSubmit={async (body) => {
            await actions.resetPassword(body);
            setDone(true);
          }}
        >
          <NewPasswordInputs label="New Password" />
        </AuthForm>
      )}
    </AuthCard>
  );
}
