import { Avatar } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { tinted, type Tone } from './StatusChip.tsx';

interface Props {
  children: ReactNode;
  tone?: Tone;
  size?: number;
}

export function IconTile({ children, tone = 'primary', size = 34 }: Props): ReactElement {
  return (
    <Avatar
      variant="rounded"
      aria-hidden
      component="span"
      sx={(theme) => ({
        ...tinted(theme, tone),
        width: size,
        height: size,
        fontSize: 12,
        fontWeight: 650,
        '& svg': { fontSize: Math.round(size * 0.55) },
      })}
    >
      {children}
    </Avatar>
  );
}
