import Box from '@mui/material/Box';
import type { ReactElement, ReactNode } from 'react';
import { tinted, type Tone } from './tone.ts';

interface Props {
  children: ReactNode;
  tone?: Tone;
  size?: number;
}

export function IconTile({ children, tone = 'primary', size = 34 }: Props): ReactElement {
  return (
    <Box
      aria-hidden
      component="span"
      sx={(theme) => ({
        ...tinted(theme, tone),
        display: 'grid',
        placeItems: 'center',
        flex: 'none',
        width: size,
        height: size,
        borderRadius: 1,
        fontSize: 12,
        fontWeight: 650,
        '& svg': { fontSize: Math.round(size * 0.55) },
      })}
    >
      {children}
    </Box>
  );
}
