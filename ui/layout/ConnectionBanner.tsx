import CloudOffOutlined from '@mui/icons-material/CloudOffOutlined';
import { Box, Portal } from '@mui/material';
import { type ReactNode, useEffect } from 'react';
import { probeServer, reachable } from '../api/connection.ts';
import { useObserved } from '../api/observable.ts';
import { refreshAll } from '../api/query-client.ts';

const RETRY_MS = 2000;

/** Shows while the server does not answer, keeps trying it, and reloads the data once it is back. */
export function ConnectionBanner(): ReactNode {
  const isReachable = useObserved(reachable);
  useEffect(() => {
    if (isReachable) return;
    const timer = setInterval(() => void probeServer(), RETRY_MS);
    return () => {
      clearInterval(timer);
      if (reachable.get()) refreshAll();
    };
  }, [isReachable]);

  if (isReachable) return null;
  return (
    <Portal>
      <Box
        role="alert"
        sx={{
          position: 'fixed',
          top: { xs: 60, md: 8 },
          insetInline: 12,
          zIndex: 'snackbar',
          display: 'flex',
          alignItems: 'center',
          gap: 1,
          width: 'fit-content',
          mx: 'auto',
          px: 2,
          py: 1,
          borderRadius: 1,
          boxShadow: 4,
          typography: 'body2',
          color: '#3d2800',
          bgcolor: '#f5c451',
          pointerEvents: 'none',
        }}
      >
        <CloudOffOutlined sx={{ fontSize: 18 }} />
        <span>
          <strong>The server is unreachable.</strong> Retrying. What you see may be out of date.
        </span>
      </Box>
    </Portal>
  );
}
