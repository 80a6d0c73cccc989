import ContentCopy from '@mui/icons-material/ContentCopy';
import { Alert, Box, Button, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { formatCount } from '../../components/format.ts';
import { type Bounds, rowsWithin } from './selection.ts';
import type { Copying } from './useCopy.ts';

const LONGEST_SHOWN = 10_000;
const WHOLE_TEXT = {
  maxHeight: 120,
  overflowY: 'auto',
  whiteSpace: 'pre-wrap',
  overflowWrap: 'anywhere',
  typography: 'body2',
  bgcolor: 'background.subtle',
  borderRadius: 1,
  px: 1.5,
  py: 1,
};

function sizeOf(bounds: Bounds, rowCount: number): string {
  const columns = bounds.right - bounds.left + 1;
  const rows = rowsWithin(bounds, rowCount);
  if (bounds.top === bounds.bottom) return formatCount(columns, 'cell');
  const lines = rows > 0 ? formatCount(rows, 'row') : 'totals';
  return `${lines} of ${formatCount(columns, 'column')}`;
}

interface Props extends Copying {
  bounds: Bounds;
  rowCount: number;
  /** The active cell's, if it is cut off in the table. */
  wholeText: string | null;
  onSelectAll: () => void;
}

/** Says what is selected, and how copying it went. */
export function SelectionBar(props: Props): ReactElement {
  const { bounds, rowCount, wholeText, state, copy, onSelectAll } = props;
  const size = sizeOf(bounds, rowCount);
  const news = {
    idle: `Selected ${size}`,
    failed: `Selected ${size}`,
    fetching: `Fetching ${size} to copy…`,
    ready: 'Not copied yet. The rows are here now: choose Copy again.',
    copied: `Copied ${size}`,
  };
  return (
    <>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 0.5, my: -0.75 }}>
        <Typography role="status" variant="caption" sx={{ mr: 1, color: 'text.secondary' }}>
          {news[state.status]}
        </Typography>
        <Box sx={{ ml: 'auto' }}>
          <Button size="small" onClick={onSelectAll}>
            Select All
          </Button>
          <Button size="small" startIcon={<ContentCopy />} onClick={copy}>
            Copy
          </Button>
        </Box>
      </Box>
      {state.status === 'failed' && (
        <Alert severity="warning">Nothing was copied. {state.reason}</Alert>
      )}
      {wholeText && (
        <Box role="note" aria-label="The cell's whole text" tabIndex={0} sx={WHOLE_TEXT}>
          {wholeText.slice(0, LONGEST_SHOWN)}
          {wholeText.length > LONGEST_SHOWN && <i>… Copy the cell for the rest.</i>}
        </Box>
      )}
    </>
  );
}
