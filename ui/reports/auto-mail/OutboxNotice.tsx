import { Alert } from '@mui/material';
import type { ReactNode } from 'react';
import { Link } from 'react-admin';
import { useConfig } from '../../api/hooks.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';

/** The word "outbox", as a link for those who may read it. */
export function OutboxLink(): ReactNode {
  if (!useCurrentUser().may('readOutbox')) return 'outbox';
  return (
    <Link to="/outbox" underline="always">
      outbox
    </Link>
  );
}

/** What becomes of mail from now on. A past delivery tells for itself how it went. */
export function OutboxNotice(): ReactNode {
  if (useConfig()?.mail !== 'outbox') return null;
  return (
    <Alert severity="info" role="note">
      No mail server is set up, so mail is not sent. It is kept in the <OutboxLink />, where admins
      can read it.
    </Alert>
  );
}
