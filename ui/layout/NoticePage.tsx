import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import type { ReactElement, ReactNode } from 'react';
import { IconTile } from '../components/IconTile.tsx';
import type { Tone } from '../components/tone.ts';
import { usePageTitle } from '../components/usePageTitle.ts';

interface Props {
  title: string;
  message: ReactNode;
  icon: ReactNode;
  tone: Tone;
  children: ReactNode;
}

/** A page that only says why there is nothing to show, and offers a way on. */
export function NoticePage({ title, message, icon, tone, children }: Props): ReactElement {
  usePageTitle(title);
  return (
    <Box sx={{ display: 'grid', justifyItems: 'center', textAlign: 'center', px: 2, pt: '18vh' }}>
      <IconTile tone={tone} size={52}>
        {icon}
      </IconTile>
      <Typography variant="h1" sx={{ mt: 2.5 }}>
        {title}
      </Typography>
      <Typography sx={{ mt: 1, maxWidth: 480, color: 'text.secondary', overflowWrap: 'anywhere' }}>
        {message}
      </Typography>
      <Box sx={{ mt: 3, display: 'flex', gap: 1 }}>{children}</Box>
    </Box>
  );
}
