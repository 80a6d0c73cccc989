import ChevronLeft from '@mui/icons-material/ChevronLeft';
import ChevronRight from '@mui/icons-material/ChevronRight';
import Box from '@mui/material/Box';
import IconButton from '@mui/material/IconButton';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { formatNumber } from './format.ts';

interface Props {
  /** From 1. */
  page: number;
  perPage: number;
  total: number;
  setPage: (page: number) => void;
}

/** Shows nothing when all fits on one page. */
export function Pager({ page, perPage, total, setPage }: Props): ReactNode {
  if (total <= perPage) return null;
  const first = (page - 1) * perPage + 1;
  const last = Math.min(page * perPage, total);
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', justifyContent: 'flex-end', px: 1, py: 0.5 }}>
      <Typography variant="body2" aria-live="polite" sx={{ mr: 1, color: 'text.secondary' }}>
        {formatNumber(first)}–{formatNumber(last)} of {formatNumber(total)}
      </Typography>
      <IconButton aria-label="Previous page" disabled={page <= 1} onClick={() => setPage(page - 1)}>
        <ChevronLeft fontSize="small" />
      </IconButton>
      <IconButton aria-label="Next page" disabled={last >= total} onClick={() => setPage(page + 1)}>
        <ChevronRight fontSize="small" />
      </IconButton>
    </Box>
  );
}
