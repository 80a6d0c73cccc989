import LockOutlined from '@mui/icons-material/LockOutlined';
import Button from '@mui/material/Button';
import { type ReactElement, Suspense } from 'react';
import { Link } from 'react-router';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { LoadingState } from '../components/States.tsx';
import type { Screen } from '../screens.ts';
import { NoticePage } from './NoticePage.tsx';

export function GuardedScreen({ screen }: { screen: Screen }): ReactElement {
  const { canAccess } = useCurrentUser();
  if (!canAccess(screen.audience)) {
    return (
      <NoticePage
        title="Access Denied"
        message={screen.denied}
        icon={<LockOutlined />}
        tone="error"
      >
        <Button variant="outlined" component={Link} to="/dashboard">
          Back to Dashboard
        </Button>
      </NoticePage>
    );
  }
  return (
    <Suspense fallback={<LoadingState height="60vh" />}>
      <screen.Page />
    </Suspense>
  );
}
