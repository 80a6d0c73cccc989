import Box from '@mui/material/Box';
import Stack from '@mui/material/Stack';
import type { ReactElement, ReactNode } from 'react';

/** A wide and a narrow column of panels, one below the other on a small screen. */
export function Columns({ wide, narrow }: { wide: ReactNode; narrow: ReactNode }): ReactElement {
  const gridTemplateColumns = { xs: 'minmax(0, 1fr)', lg: 'minmax(0, 3fr) minmax(0, 2fr)' };
  return (
    <Box sx={{ display: 'grid', gap: 2, alignItems: 'start', gridTemplateColumns }}>
      <Stack spacing={2}>{wide}</Stack>
      <Stack spacing={2}>{narrow}</Stack>
    </Box>
  );
}
