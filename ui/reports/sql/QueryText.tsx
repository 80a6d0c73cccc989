import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import { MONOSPACE } from '../../theme/palette.ts';

/** SQL, or a database's words, to read. */
export function QueryText({ children }: { children: string }): ReactElement {
  return (
    <Box
      component="pre"
      sx={{
        m: 0,
        p: 1.25,
        borderRadius: 1,
        bgcolor: 'action.hover',
        fontFamily: MONOSPACE,
        fontSize: 12.5,
        lineHeight: 1.55,
        whiteSpace: 'pre-wrap',
        overflowWrap: 'anywhere',
      }}
    >
      {children}
    </Box>
  );
}
