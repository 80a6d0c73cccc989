import Alert from '@mui/material/Alert';
import Link from '@mui/material/Link';
import type { ReactNode } from 'react';
import { Link as RouterLink } from 'react-router';
import { useConfig } from '../../api/useApi.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';

/** Without a mail server, "sent" means "put in the outbox". Nobody should be left to guess that. */
export function OutboxNotice(): ReactNode {
  const { isAdmin } = useCurrentUser();
  if (useConfig()?.mail !== 'outbox') return null;
  const outbox = (
    <Link component={RouterLink} to="/outbox" underline="always">
      outbox
    </Link>
  );
  return (
    <Alert severity="info" role="note">
      No mail server is set up, so mail is not sent. It is kept in the {isAdmin ? outbox : 'outbox'}
      , where admins can read it.
    </Alert>
  );
}
