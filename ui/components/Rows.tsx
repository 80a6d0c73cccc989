import ChevronRight from '@mui/icons-material/ChevronRight';
import { Box, ButtonBase, List, ListItem } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-router';

const ROW = { display: 'flex', alignItems: 'center', gap: 1.5, px: 2, py: 1.25, minHeight: 48 };

/** A list that runs to the edges of a panel. */
export function Rows({ children }: { children: ReactNode }): ReactElement {
  return (
    <List disablePadding sx={{ '& > li + li': { borderTop: 1, borderColor: 'divider' } }}>
      {children}
    </List>
  );
}

/** With `to`, the whole row is a link. */
export function Row({ to, children }: { to?: string; children: ReactNode }): ReactElement {
  if (!to) return <ListItem sx={ROW}>{children}</ListItem>;
  return (
    <li>
      <ButtonBase
        component={Link}
        to={to}
        sx={{
          ...ROW,
          '&:hover': { bgcolor: 'action.hover' },
          '&.Mui-focusVisible': { outlineOffset: -2 },
        }}
      >
        {children}
        <ChevronRight sx={{ fontSize: 18, color: 'text.secondary' }} />
      </ButtonBase>
    </li>
  );
}

/** A name with a quieter line below it, for table cells and lists. */
export function TwoLines({ main, note }: { main: ReactNode; note?: ReactNode }): ReactElement {
  return (
    <Box sx={{ flex: 1, minWidth: 0, overflowWrap: 'anywhere' }}>
      <Box sx={{ typography: 'body2', fontWeight: 550 }}>{main}</Box>
      {note && <Box sx={{ typography: 'caption', color: 'text.secondary' }}>{note}</Box>}
    </Box>
  );
}
