import { Box, Card, Stack, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useId } from 'react';

interface Props {
  title?: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  /** Tables and lists run to the edges. Other content wants a margin. */
  padded?: boolean;
  children: ReactNode;
}

/** A card. With a title it is a region of that name. */
export function Panel({ title, subtitle, actions, padded, children }: Props): ReactElement {
  const titleId = useId();
  return (
    <Card component="section" aria-labelledby={title && titleId} sx={{ minWidth: 0 }}>
      {title && (
        <Box
          sx={{
            display: 'flex',
            flexWrap: 'wrap',
            alignItems: 'center',
            gap: 1,
            minHeight: 52,
            px: 2,
            py: 1.25,
            borderBottom: 1,
            borderColor: 'divider',
          }}
        >
          <Box sx={{ flex: '1 1 160px' }}>
            <Typography variant="h2" id={titleId}>
              {title}
            </Typography>
            {subtitle && (
              <Box sx={{ typography: 'body2', color: 'text.secondary' }}>{subtitle}</Box>
            )}
          </Box>
          {actions}
        </Box>
      )}
      {padded ? <Box sx={{ p: 2 }}>{children}</Box> : children}
    </Card>
  );
}

/** A wide and a narrow column of panels, one below the other on a small screen. */
export function Columns({ wide, narrow }: { wide: ReactNode; narrow: ReactNode }): ReactElement {
  const gridTemplateColumns = { xs: 'minmax(0, 1fr)', lg: 'minmax(0, 3fr) minmax(0, 2fr)' };
  return (
    <Box sx={{ display: 'grid', gap: 2, alignItems: 'start', gridTemplateColumns }}>
      <Stack spacing={2}>{wide}</Stack>
      <Stack spacing={2}>{narrow}</Stack>
    </Box>
  );
}
