import { Paper } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { MONOSPACE } from '../theme/palette.ts';

const CODE = {
  m: 0,
  fontFamily: MONOSPACE,
  fontSize: 12.5,
  whiteSpace: 'pre-wrap',
  overflowWrap: 'anywhere',
};

/** Text as it is, with its line breaks. */
export function CodeBlock({ children }: { children: ReactNode }): ReactElement {
  return (
    <Paper component="pre" variant="inset" sx={CODE}>
      {children}
    </Paper>
  );
}
