import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import Link from '@mui/material/Link';
import { alpha } from '@mui/material/styles';
import Typography from '@mui/material/Typography';
import type { ReactElement, ReactNode } from 'react';
import { Link as RouterLink } from 'react-router';
import { usePageTitle } from '../components/usePageTitle.ts';
import { Brand } from '../layout/Brand.tsx';
import { ConnectionBanner } from '../layout/ConnectionBanner.tsx';

interface Props {
  title: string;
  subtitle: ReactNode;
  /** Below the card. */
  footer?: ReactNode;
  children?: ReactNode;
}

/** The page around each form that is used before signing in. */
export function AuthCard({ title, subtitle, footer, children }: Props): ReactElement {
  usePageTitle(title);
  return (
    <Box
      component="main"
      sx={({ palette }) => ({
        display: 'flex',
        flexDirection: 'column',
        alignItems: 'center',
        justifyContent: 'center',
        gap: 3,
        minHeight: '100dvh',
        p: 2,
        pb: '8vh',
        backgroundImage: `radial-gradient(90% 60% at 50% 0, ${alpha(palette.primary.main, 0.12)}, transparent)`,
      })}
    >
      <Brand size={36} />
      <Card sx={{ display: 'grid', gap: 2.5, width: '100%', maxWidth: 420, p: { xs: 3, sm: 4 } }}>
        <div aria-live="polite">
          <Typography variant="h1" sx={{ fontSize: 21 }}>
            {title}
          </Typography>{' '}
          <Typography sx={{ mt: 0.75, color: 'text.secondary', overflowWrap: 'anywhere' }}>
            {subtitle}
          </Typography>
        </div>
        {children}
      </Card>
      {footer && <Box sx={{ typography: 'body2', color: 'text.secondary' }}>{footer}</Box>}
      <ConnectionBanner />
    </Box>
  );
}

export function AuthLink({ to, children }: { to: string; children: ReactNode }): ReactElement {
  return (
    <Link component={RouterLink} to={to} underline="always" sx={{ fontSize: 13.5 }}>
      {children}
    </Link>
  );
}
