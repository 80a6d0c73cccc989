import Button from '@mui/material/Button';
import { type ReactElement, useState } from 'react';
import { authMessages, forgotPassword } from '../../contracts/auth.ts';
import { request } from '../api/request.ts';
import { useConfig } from '../api/useApi.ts';
import { TextInput } from '../components/Inputs.tsx';
import { AuthCard, AuthLink } from './AuthCard.tsx';
import { AuthForm } from './AuthForm.tsx';
import { SignedOutOnly } from './SignedOutOnly.tsx';

export function ForgotPasswordPage(): ReactElement {
  const isOutbox = useConfig()?.mail === 'outbox';
  const [sentTo, setSentTo] = useState<string | null>(null);
  const footer = <AuthLink to="/login">Back to Login</AuthLink>;

  async function send(body: { email: string }): Promise<void> {
    await request('POST', '/auth/forgot-password', body);
    setSentTo(body.email);
  }

  return (
    <SignedOutOnly>
      {sentTo ? (
        <AuthCard
          title="Check Your Email"
          subtitle={
            isOutbox
              ? authMessages.resetLinkKept
              : `If ${sentTo} belongs to an account, a link to reset its password is on its way.`
          }
          footer={footer}
        >
          <Button variant="outlined" autoFocus onClick={() => setSentTo(null)}>
            Try Again
          </Button>
        </AuthCard>
      ) : (
        <AuthCard
          title="Forgot Password"
          subtitle={
            isOutbox
              ? 'No mail server is set up, so an administrator has to pass the link on to you.'
              : 'We will mail you a link to set a new one.'
          }
          footer={footer}
        >
          <AuthForm
            schema={forgotPassword}
            defaultValues={{ email: '' }}
            submitLabel="Send Reset Link"
            failure="Failed to send reset email. Please try again."
            onSubmit={send}
          >
            <TextInput name="email" label="Email" type="email" autoComplete="email" autoFocus />
          </AuthForm>
        </AuthCard>
      )}
    </SignedOutOnly>
  );
}
