import Close from '@mui/icons-material/Close';
import { IconButton, Portal } from '@mui/material';
import { type ReactElement, useState } from 'react';
import {
  Notification,
  type NotificationPayload,
  useCloseNotification,
  useNotificationContext,
} from 'react-admin';

const SHOWN_MS = 6000;

function Dismiss(): ReactElement {
  return (
    <IconButton aria-label="Dismiss" color="inherit" size="small" onClick={useCloseNotification()}>
      <Close fontSize="small" />
    </IconButton>
  );
}

/** Shows the latest message given to `useNotify`. An error stays until it is closed or replaced. */
export function Notifications(): ReactElement {
  const [next] = useNotificationContext().notifications;
  const [shown, setShown] = useState<{ key: number; message?: NotificationPayload }>({ key: 0 });
  if (next && next !== shown.message) setShown({ key: shown.key + 1, message: next });

  // Mounted afresh for each message, so that an open dialog has not hidden it from screen readers.
  return (
    <Portal key={shown.key}>
      <Notification
        autoHideDuration={shown.message?.type === 'error' ? (null as never) : SHOWN_MS}
        action={<Dismiss />}
        slotProps={{ clickAwayListener: { mouseEvent: false, touchEvent: false } }}
      />
    </Portal>
  );
}
