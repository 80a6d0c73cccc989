import { Box, Card, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { FigureView, SectionView } from '../../../contracts/views.ts';
import type { HeaderAction } from './SectionTable.tsx';

const CARD = { flex: '1 1 150px', maxWidth: '100%', overflow: 'visible', px: 2, py: 1.5 };
const FIGURE = {
  fontSize: { xs: 21, sm: 26 },
  fontWeight: 650,
  letterSpacing: '-0.02em',
  overflowWrap: 'break-word',
};

interface Props {
  figures: FigureView[];
  /** The figures' columns, in the same order. */
  columns: SectionView['columns'];
  isExact: boolean;
  headerAction?: HeaderAction;
}

/** Headline numbers. A card grows to hold its number, which is never broken over two lines. */
export function FigureCards({ figures, columns, isExact, headerAction }: Props): ReactElement {
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 2 }}>
      {figures.map(({ name, label, text, value, isRed }, at) => (
        <Card key={at} role="group" aria-label={label} sx={CARD}>
          <Box sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between' }}>
            <Typography variant="body2" sx={{ color: 'text.secondary', fontWeight: 500 }}>
              {label}
            </Typography>
            {headerAction?.({ name, key: name, label, type: columns[at]?.type ?? 'text' })}
          </Box>
          <Typography
            title={value === text ? undefined : (value ?? undefined)}
            sx={{ ...FIGURE, color: isRed ? 'error.main' : 'text.primary' }}
          >
            {(isExact ? (value ?? text) : text) ?? '–'}
          </Typography>
        </Card>
      ))}
    </Box>
  );
}
