import { Alert } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { TextInput, useTimeout } from 'react-admin';
import { Navigate } from 'react-router';
import { authMessages, register } from '../../contracts/auth.ts';
import type { User } from '../../contracts/users.ts';
import { ApiError, isRefusal } from '../api/api-error.ts';
import { useActions } from '../api/data-provider.ts';
import { useConfig } from '../api/hooks.ts';
import { InputRow } from '../components/Inputs.tsx';
import { AuthCard, AuthForm, AuthLink } from './AuthCard.tsx';
import { confirmed, NewPasswordInputs, NO_PASSWORD } from './NewPassword.tsx';

const REDIRECT_MS = 2000;
const schema = confirmed(register);

function reword(error: unknown): never {
  if (isRefusal(error)) throw error;
  const wasAnswered = error instanceof ApiError && error.status > 0;
  throw new Error(
    wasAnswered
      ? 'Registration failed. Please try again.'
      : 'An error occurred during registration',
    { cause: error },
  );
}

function Registered({ user }: { user: User }): ReactElement {
  if (useTimeout(REDIRECT_MS)) return <Navigate to="/login" />;
  return (
    <AuthCard
      title="Registration Successful!"
      subtitle="Your account has been created. Redirecting to login..."
    >
      {user.awaitsApproval && <Alert severity="info">{authMessages.awaitsApproval}</Alert>}
    </AuthCard>
  );
}

export function RegisterPage(): ReactElement {
  const actions = useActions();
  const mode = useConfig()?.registration;
  const [user, setUser] = useState<User | null>(null);
  const footer = <AuthLink to="/login">Back to Login</AuthLink>;

  if (user) return <Registered user={user} />;
  if (mode === 'closed') {
    return <AuthCard title="Register" subtitle={authMessages.registrationClosed} footer={footer} />;
  }
  const subtitle =
    mode === 'approval'
      ? 'You can sign in once an administrator has approved it.'
      : 'An administrator can then give you access to reports.';
  return (
    <AuthCard title="Create your account" subtitle={subtitle} footer={footer}>
      <AuthForm
        schema={schema}
        defaultValues={{ firstName: '', lastName: '', username: '', email: '', ...NO_PASSWORD }}
        submitLabel="Create Account"
        onSubmit={async (body) => setUser((await actions.register(body).catch(reword)).user)}
      >
        <InputRow>
          <TextInput source="firstName" label="First Name" autoComplete="given-name" autoFocus />
          <TextInput source="lastName" label="Last Name" autoComplete="family-name" />
        </InputRow>
        <TextInput source="username" label="Username" autoComplete="username" />
        <TextInput source="email" label="Email" type="email" autoComplete="email" />
        <NewPasswordInputs label="Password" />
      </AuthForm>
    </AuthCard>
  );
}
