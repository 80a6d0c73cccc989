import { Alert, Button, Stack } from '@mui/material';
import type { ReactNode } from 'react';
import { formatNumber } from './format.ts';

interface Props {
  /** Those that hold a comma or a semicolon. The first is asked about. */
  values: string[];
  onSplit: (value: string) => void;
  onKeep: (values: string[]) => void;
}

/** Asks whether what was typed is one value or several. */
export function SplitQuestion({ values, onSplit, onKeep }: Props): ReactNode {
  const [value] = values;
  if (value === undefined) return null;
  return (
    <Alert severity="warning" icon={false} sx={{ mt: 1, overflowWrap: 'anywhere' }}>
      Is “{value}” one value or several?
      <Stack direction="row" sx={{ mt: 1, gap: 0.75 }}>
        <Button size="small" variant="outlined" onClick={() => onSplit(value)}>
          Split It
        </Button>
        <Button size="small" variant="outlined" onClick={() => onKeep([value])}>
          Keep as One
        </Button>
        {values.length > 1 && (
          <Button size="small" variant="outlined" onClick={() => onKeep(values)}>
            Keep All {formatNumber(values.length)}
          </Button>
        )}
      </Stack>
    </Alert>
  );
}
