import Button from '@mui/material/Button';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import { resetPassword } from '../../contracts/auth.ts';
import { isRefusal } from '../api/api-error.ts';
import { useActions } from '../api/data-provider.ts';
import { LoadingState } from '../components/States.tsx';
import { AuthCard, AuthForm, AuthLink } from './AuthCard.tsx';
import { confirmed, NewPasswordInputs, NO_PASSWORD } from './NewPassword.tsx';

const schema = confirmed(resetPassword);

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
          schema={schema}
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
