import Box from '@mui/material/Box';
import type { ReactElement, ReactNode } from 'react';

/** Labelled values, side by side. A fact without a value is left out. */
export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }): ReactElement {
  return (
    <Box component="dl" sx={{ m: 0, display: 'flex', flexWrap: 'wrap', columnGap: 5, rowGap: 2 }}>
      {facts
        .filter(([, value]) => value)
        .map(([label, value], index) => (
          <Box key={index} sx={{ minWidth: 0, overflowWrap: 'anywhere' }}>
            <Box component="dt" sx={{ typography: 'caption', color: 'text.secondary', mb: 0.25 }}>
              {label}
            </Box>
            <Box component="dd" sx={{ m: 0, typography: 'body2', fontWeight: 550 }}>
              {value}
            </Box>
          </Box>
        ))}
    </Box>
  );
}
