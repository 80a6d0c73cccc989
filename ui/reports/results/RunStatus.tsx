import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import { formatCount } from '../../components/format.ts';
import { StatusChip } from '../../components/StatusChip.tsx';

interface Props {
  run: { status: string; error: string | null; warnings: string[] };
  /** In place of the status's plain chip. */
  chip?: ReactElement;
}

/** A run's status in a table, with a word on anything that went wrong. */
export function RunStatus({ run: { status, error, warnings }, chip }: Props): ReactElement {
  const note = error ?? (warnings.length > 0 && formatCount(warnings.length, 'warning'));
  return (
    <>
      {chip ?? <StatusChip status={status} />}
      {note && (
        <Box
          sx={{
            mt: 0.25,
            minWidth: 130,
            maxWidth: 260,
            typography: 'caption',
            color: 'text.secondary',
          }}
        >
          {note}
        </Box>
      )}
    </>
  );
}
