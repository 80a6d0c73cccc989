import { Box, Button, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { useListContext } from 'react-admin';
import { formatNumber } from '../components/format.ts';

const BAR = {
  display: 'flex',
  flexWrap: 'wrap',
  alignItems: 'center',
  columnGap: 1,
  minHeight: 44,
  px: 2,
  borderBottom: 1,
  borderColor: 'divider',
};

/** The actions on ticked rows. Unlike react-admin's toolbar, it leaves the filters uncovered. */
export function TickedBar({ children }: { children: ReactNode }): ReactElement {
  const { selectedIds, onUnselectItems } = useListContext();
  const count = selectedIds.length;
  return (
    <Box sx={BAR}>
      <Typography role="status" variant="body2" color="textSecondary">
        {count > 0 ? `${formatNumber(count)} selected` : 'None selected'}
      </Typography>
      {count > 0 && (
        <>
          {children}
          <Button size="small" onClick={() => onUnselectItems()}>
            Unselect
          </Button>
        </>
      )}
    </Box>
  );
}
