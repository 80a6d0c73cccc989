import Box from '@mui/material/Box';
import type { ReactElement, ReactNode } from 'react';

/** A name with a quieter line below it, for table cells and lists. */
export function TwoLines({ main, note }: { main: ReactNode; note?: ReactNode }): ReactElement {
  return (
    <Box sx={{ flex: 1, minWidth: 0, overflowWrap: 'anywhere' }}>
      <Box sx={{ typography: 'body2', fontWeight: 550 }}>{main}</Box>
      {note && <Box sx={{ typography: 'caption', color: 'text.secondary' }}>{note}</Box>}
    </Box>
  );
}
