import Button from '@mui/material/Button';
import Dialog from '@mui/material/Dialog';
import DialogContent from '@mui/material/DialogContent';
import DialogTitle from '@mui/material/DialogTitle';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { PasswordInput, TextInput, useLogout } from 'react-admin';
import { login } from '../../contracts/auth.ts';
import { authProvider } from './auth-provider.ts';
import { AuthForm } from './AuthForm.tsx';

/** With a `username`, only that account can sign in. */
export function SignInForm({ username }: { username?: string }): ReactElement {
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
