import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import { MONOSPACE } from '../theme/palette.ts';

/** A hash in full, on two lines. One click selects all of it, for copying. */
export function Digest({ value }: { value: string }): ReactElement {
  return (
    <Box
      component="code"
      sx={{
        display: 'block',
        width: `calc(${Math.ceil(value.length / 2)}ch + 2px)`,
        fontFamily: MONOSPACE,
        fontSize: 11.5,
        wordBreak: 'break-all',
        userSelect: 'all',
      }}
    >
      {value}
    </Box>
  );
}
