import Box from '@mui/material/Box';
import type { ReactElement } from 'react';

/** A column's first values in the sample, one on each line, since any separator could be in them. */
export function SampleValues({ title, values }: { title: string; values: string[] }): ReactElement {
  return (
    <Box
      role="group"
      aria-label={`Sample values of ${title}`}
      sx={{
        width: { xs: 'calc(100% - 188px)', sm: 150 },
        typography: 'caption',
        color: 'text.secondary',
        lineHeight: 1.35,
      }}
    >
      {values.length === 0 && <em>Empty in the sample</em>}
      {values.map((value) => (
        <Box
          key={value}
          title={value}
          sx={{ overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' }}
        >
          {value}
        </Box>
      ))}
    </Box>
  );
}
