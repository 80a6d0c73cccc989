import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import Typography from '@mui/material/Typography';
import { type ReactElement, useState } from 'react';
import type { MappedColumn } from '../../contracts/upload-rules.ts';
import { MONOSPACE } from '../theme/palette.ts';

const FOLDED_LENGTH = 8;

export function MappingList({ columns }: { columns: MappedColumn[] }): ReactElement {
  const [unfolded, setUnfolded] = useState(false);
  const shown = unfolded ? columns : columns.slice(0, FOLDED_LENGTH);
  return (
    <Box sx={{ flex: 1, px: 1.5, py: 1, borderRadius: 1, bgcolor: 'background.subtle' }}>
      <Typography variant="caption" color="textSecondary" sx={{ fontWeight: 600 }}>
        Column Mapping
      </Typography>
      <Box component="ul" sx={{ m: 0, p: 0, typography: 'body2', overflowWrap: 'anywhere' }}>
        {shown.map(({ title, column }) => (
          <Box
            component="li"
            key={column}
            sx={{ display: 'grid', gridTemplateColumns: '1fr 1fr', gap: 1, py: 0.25 }}
          >
            <span>{title}</span>{' '}
            <Box
              component="span"
              sx={{ fontFamily: MONOSPACE, fontSize: 12.5, color: 'text.secondary' }}
            >
              → {column}
            </Box>
          </Box>
        ))}
      </Box>
      {columns.length > FOLDED_LENGTH && (
        <Link
          component="button"
          variant="caption"
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          {unfolded ? 'Show fewer' : `Show all ${columns.length} columns`}
        </Link>
      )}
    </Box>
  );
}
