import { Box, Button, Dialog, DialogContent, DialogTitle, Paper, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { PasswordInput, TextInput, useLogout } from 'react-admin';
import { login } from '../../contracts/auth.ts';
import { useConfig } from '../api/hooks.ts';
import { hasEnded } from '../api/session.ts';
import { MONOSPACE } from '../theme/palette.ts';
import { authProvider } from './auth-provider.ts';
import { AuthCard, AuthForm, AuthLink, SignedOutOnly } from './AuthCard.tsx';

const DEMO_ACCOUNTS = {
  Admin: 'admin / admin123',
  User: 'user / user123',
  Auditor: 'auditor / auditor123',
};
const CODE = { fontFamily: MONOSPACE, fontSize: 12.5, color: 'text.primary' };

function DemoHint(): ReactElement {
  return (
    <Paper variant="inset" sx={{ typography: 'body2', color: 'text.secondary' }}>
      <Box sx={{ mb: 0.5, fontWeight: 600, color: 'text.primary' }}>Demo accounts</Box>
      {Object.entries(DEMO_ACCOUNTS).map(([role, credentials]) => (
        <div key={role}>
          {role}:{' '}
          <Box component="code" sx={CODE}>
            {credentials}
          </Box>
        </div>
      ))}
    </Paper>
  );
}

export function LoginPage(): ReactElement {
  const config = useConfig();
  const subtitle = hasEnded.get()
    ? 'Your session has ended. Please sign in again.'
    : 'Your reports, schedules and uploads.';
  const footer = config?.registration !== 'closed' && (
    <>
      Don't have an account? <AuthLink to="/register">Register here</AuthLink>
    </>
  );
  return (
    <SignedOutOnly>
      <AuthCard title="Sign in" subtitle={subtitle} footer={footer}>
        <SignInForm />
        <Box sx={{ mt: -0.5, textAlign: 'center' }}>
          <AuthLink to="/forgot-password">Forgot your password?</AuthLink>
        </Box>
        {config?.demo && <DemoHint />}
      </AuthCard>
    </SignedOutOnly>
  );
}

/** With a `username`, only that account can sign in. */
function SignInForm({ username }: { username?: string }): ReactElement {
  return (
    <AuthForm
      schema={login}
      defaultValues={{ username: username ?? '', password: '' }}
      submitLabel="Sign In"
      onSubmit={authProvider.login}
    >
      <TextInput
        source="username"
        label="Username"
        autoComplete="username"
        autoFocus={!username}
        slotProps={{ htmlInput: { autoCapitalize: 'none', readOnly: Boolean(username) } }}
      />
      <PasswordInput
        source="password"
        label="Password"
        autoComplete="current-password"
        autoFocus={Boolean(username)}
      />
    </AuthForm>
  );
}

/** Covers a page whose session has ended, so that its unsaved input is kept but not shown. */
export function SignInAgainDialog({ username }: { username: string }): ReactElement {
  const logout = useLogout();
  return (
    <Dialog
      open
      fullWidth
      maxWidth="xs"
      slotProps={{ backdrop: { sx: { '&&&': { bgcolor: 'background.default' } } } }}
    >
      <DialogTitle>Sign In Again</DialogTitle>
      <DialogContent sx={{ display: 'grid', gap: 2 }}>
        <Typography>Your session has ended. What you entered is kept: sign in to go on.</Typography>
        <SignInForm username={username} />
        <Button onClick={() => logout()}>Discard and Sign Out</Button>
      </DialogContent>
    </Dialog>
  );
}
