import Box from '@mui/material/Box';
import TextField from '@mui/material/TextField';
import type { ReactElement } from 'react';
import type { CustomCheck } from '../../../contracts/upload-rules.ts';

interface Props {
  check: CustomCheck;
  onChange: (check: CustomCheck) => void;
}

/** The parts of a `custom` rule. Bounds stay text, so that no digit is lost to a float. */
export function CheckFields({ check, onChange }: Props): ReactElement {
  return (
    <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns: { sm: 'repeat(3, 1fr)' } }}>
      <TextField
        label="Minimum"
        helperText="A number, or a date as 2025-01-31"
        value={check.min ?? ''}
        onChange={(event) => onChange({ ...check, min: event.target.value })}
      />
      <TextField
        label="Maximum"
        value={check.max ?? ''}
        onChange={(event) => onChange({ ...check, max: event.target.value })}
      />
      <TextField
        label="Maximum length"
        value={check.maxLength ?? ''}
        onChange={(event) => {
          const maxLength = Number(event.target.value.replace(/\D/g, '')) || undefined;
          onChange({ ...check, maxLength });
        }}
        slotProps={{ htmlInput: { inputMode: 'numeric', maxLength: 9 } }}
      />
      <TextField
        multiline
        maxRows={6}
        label="Allowed values"
        helperText="One on each line"
        value={check.oneOf?.join('\n') ?? ''}
        onChange={(event) => onChange({ ...check, oneOf: event.target.value.split('\n') })}
      />
      <TextField
        label="Pattern"
        helperText="A regular expression, such as ^[A-Z]{3}-\d{4}$"
        value={check.pattern ?? ''}
        onChange={(event) => onChange({ ...check, pattern: event.target.value })}
        sx={{ gridColumn: { sm: 'span 2' } }}
      />
    </Box>
  );
}
