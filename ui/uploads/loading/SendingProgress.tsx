import Box from '@mui/material/Box';
import LinearProgress from '@mui/material/LinearProgress';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';

/** `sent` runs from 0 to 1. After that the server is at work, for a time that nobody knows. */
export function SendingProgress({ sent, dryRun }: { sent: number; dryRun: boolean }): ReactElement {
  const percent = Math.floor(sent * 100);
  const working = dryRun ? 'Checking the rows…' : 'Checking and storing the rows…';
  return (
    <Box>
      <Typography role="status" variant="body2" color="textSecondary" sx={{ mb: 0.75 }}>
        {sent < 1 ? `Sending the file… ${percent}%` : working}
      </Typography>
      <LinearProgress
        aria-label="Upload progress"
        variant={sent < 1 ? 'determinate' : 'indeterminate'}
        value={percent}
      />
    </Box>
  );
}
