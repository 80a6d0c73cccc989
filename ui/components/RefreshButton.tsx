import Refresh from '@mui/icons-material/Refresh';
import Button from '@mui/material/Button';
import CircularProgress from '@mui/material/CircularProgress';
import { useIsFetching } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { refreshAll } from '../api/query-client.ts';

export function RefreshButton(): ReactElement {
  const isBusy = useIsFetching() > 0;
  const icon = isBusy ? (
    <CircularProgress aria-hidden size={18} color="inherit" sx={{ p: 0.25 }} />
  ) : (
    <Refresh />
  );
  return (
    <Button variant="outlined" startIcon={icon} onClick={refreshAll}>
      Refresh
    </Button>
  );
}
