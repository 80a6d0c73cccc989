import { Box } from '@mui/material';
import type { ReactElement } from 'react';

export function Brand({ size = 26 }: { size?: number }): ReactElement {
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', gap: 1.25 }}>
      <img src="/favicon.svg" alt="" width={size} height={size} />
      <Box sx={{ fontSize: size * 0.64, fontWeight: 650, letterSpacing: '-0.02em' }}>Almanac</Box>
    </Box>
  );
}
