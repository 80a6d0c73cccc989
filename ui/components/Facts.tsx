import { Box } from '@mui/material';
import { Fragment, type ReactElement, type ReactNode } from 'react';

const GRID = {
  display: 'grid',
  gridTemplateColumns: 'auto 1fr',
  gap: '4px 16px',
  m: 0,
  typography: 'body2',
  '& dt': { color: 'text.secondary' },
  '& dd': { m: 0, minWidth: 0, overflowWrap: 'anywhere' },
};

/** Names with their values beside them. */
export function Facts({ facts, sx }: { facts: [string, ReactNode][]; sx?: object }): ReactElement {
  return (
    <Box component="dl" sx={{ ...GRID, ...sx }}>
      {facts.map(([name, value], index) => (
        <Fragment key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </Box>
  );
}
