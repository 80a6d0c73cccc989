import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import { hasEnded } from '../api/session.ts';
import { useConfig } from '../api/useApi.ts';
import { MONOSPACE } from '../theme/palette.ts';
import { AuthCard, AuthLink } from './AuthCard.tsx';
import { SignedOutOnly } from './SignedOutOnly.tsx';
import { SignInForm } from './SignIn.tsx';

function DemoHint(): ReactElement {
  return (
    <Box
      sx={{
        p: 1.5,
        border: 1,
        borderColor: 'divider',
        borderRadius: 1,
        bgcolor: 'background.subtle',
        typography: 'body2',
        color: 'text.secondary',
        '& code': { fontFamily: MONOSPACE, fontSize: 12.5, color: 'text.primary' },
      }}
    >
      <Box sx={{ mb: 0.5, fontWeight: 600, color: 'text.primary' }}>Demo accounts</Box>
      <div>
        Admin: <code>admin / admin123</code>
      </div>
      <div>
        User: <code>user / user123</code>
      </div>
      <div>
        Auditor: <code>auditor / auditor123</code>
      </div>
    </Box>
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
