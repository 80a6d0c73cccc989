import Box from '@mui/material/Box';
import type { ReactElement, ReactNode } from 'react';
import { MONOSPACE } from '../theme/palette.ts';

/** Text as it is, with its line breaks. */
export function CodeBlock({ children }: { children: ReactNode }): ReactElement {
  return (
    <Box
      component="pre"
      sx={{
        m: 0,
        p: 1.5,
        border: 1,
        borderColor: 'divider',
        borderRadius: 1,
        bgcolor: 'background.subtle',
        fontFamily: MONOSPACE,
        fontSize: 12.5,
        whiteSpace: 'pre-wrap',
        overflowWrap: 'anywhere',
      }}
    >
      {children}
    </Box>
  );
}
