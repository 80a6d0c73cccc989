// A line below the options of an Autocomplete.
import { Box, Paper, type PaperProps } from '@mui/material';
import { createContext, type ReactElement, useContext } from 'react';

const FOOT = { px: 2, py: 1, borderTop: 1, borderColor: 'divider', color: 'text.secondary' };

export const Footnote = createContext('');

export function WithFootnote({ children, ...paper }: PaperProps): ReactElement {
  const note = useContext(Footnote);
  return (
    <Paper {...paper}>
      {children}
      {note && (
        <Box role="status" sx={{ ...FOOT, typography: 'caption' }}>
          {note}
        </Box>
      )}
    </Paper>
  );
}
