import Alert from '@mui/material/Alert';
import Portal from '@mui/material/Portal';
import Snackbar from '@mui/material/Snackbar';
import { type ReactNode, useEffect, useState } from 'react';
import { type NotificationPayload, useNotificationContext } from 'react-admin';

const SHOWN_MS = 6000;

/** Shows the latest message given to `useNotify`. An error stays until it is closed or replaced. */
export function Toasts(): ReactNode {
  const { notifications, takeNotification } = useNotificationContext();
  const [toast, setToast] = useState<(NotificationPayload & { shownAt: number }) | null>(null);
  useEffect(() => {
    if (notifications.length === 0) return;
    const next = takeNotification();
    if (next) setToast({ ...next, shownAt: Date.now() });
  }, [notifications, takeNotification]);

  if (!toast) return null;
  // Mounted afresh for each message, so that an open dialog has not hidden it from screen readers.
  return (
    <Portal key={toast.shownAt}>
      <Snackbar
        open
        autoHideDuration={toast.type === 'error' ? null : SHOWN_MS}
        anchorOrigin={{ vertical: 'bottom', horizontal: 'left' }}
        onClose={(_event, cause) => {
          if (cause !== 'clickaway') setToast(null);
        }}
        sx={{ maxWidth: 460, borderRadius: 1, boxShadow: 6, bgcolor: 'background.paper' }}
      >
        <Alert
          severity={toast.type}
          closeText="Dismiss"
          onClose={() => setToast(null)}
          sx={{ flex: 1 }}
        >
          {toast.message}
        </Alert>
      </Snackbar>
    </Portal>
  );
}
