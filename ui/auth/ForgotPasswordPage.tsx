import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import { type ReactElement, useState } from 'react';
import { TextInput } from 'react-admin';
import { forgotPassword } from '../../contracts/auth.ts';
import { useActions } from '../api/data-provider.ts';
import { useConfig } from '../api/useApi.ts';
import { AuthCard, AuthForm, AuthLink } from './AuthCard.tsx';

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
