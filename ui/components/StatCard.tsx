import { Box, Card, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { formatNumber } from './format.ts';
import { IconTile } from './IconTile.tsx';

interface Props {
  label: string;
  /** A dash stands in until the figure is known. */
  value: number | string | undefined;
  note?: ReactNode;
  icon?: ReactNode;
}

export function StatCard({ label, value, note, icon }: Props): ReactElement {
  return (
    <Card
      role="group"
      aria-label={label}
      sx={{ p: 2, display: 'flex', flexWrap: 'wrap', alignContent: 'flex-start', columnGap: 1 }}
    >
      <Box sx={{ flex: 1, minWidth: 0 }}>
        <Typography variant="body2" sx={{ color: 'text.secondary', fontWeight: 500 }}>
          {label}
        </Typography>
        <Typography sx={{ fontSize: 26, fontWeight: 650, letterSpacing: '-0.02em' }}>
          {typeof value === 'number' ? formatNumber(value) : (value ?? '–')}
        </Typography>
      </Box>
      {icon && (
        <Box sx={{ display: { xs: 'none', sm: 'block' } }}>
          <IconTile>{icon}</IconTile>
        </Box>
      )}
      {note && (
        <Box sx={{ width: '100%', typography: 'caption', color: 'text.secondary' }}>{note}</Box>
      )}
    </Card>
  );
}

/** A row of stat cards, two abreast on a phone. */
export function StatGrid({ children }: { children: ReactNode }): ReactElement {
  return (
    <Box
      sx={{
        display: 'grid',
        gap: 2,
        gridTemplateColumns: { xs: '1fr 1fr', md: 'repeat(auto-fit, minmax(150px, 1fr))' },
        '& > :last-of-type:nth-of-type(odd)': { gridColumn: { xs: 'span 2', md: 'auto' } },
      }}
    >
      {children}
    </Box>
  );
}
