import Box from '@mui/material/Box';
import TextField from '@mui/material/TextField';
import { type ReactElement, useState } from 'react';
import { BAD_MAX_LENGTH, type CustomCheck } from '../../../contracts/upload-rules.ts';

interface Props {
  check: CustomCheck;
  onChange: (check: CustomCheck) => void;
}

/** What is no length stays as typed, and is held as NaN, for the contract to refuse. */
function MaxLengthField({ check, onChange }: Props): ReactElement {
  const [typed, setTyped] = useState('');
  const isBad = Number.isNaN(check.maxLength);
  return (
    <TextField
      label="Maximum length"
      value={isBad ? typed : (check.maxLength ?? '')}
      error={isBad}
      helperText={isBad && BAD_MAX_LENGTH}
      onChange={({ target }) => {
        const text = target.value.trim();
        const length = /^0*[1-9]\d*$/.test(text) ? Number(text) : NaN;
        setTyped(text);
        onChange({ ...check, maxLength: text === '' ? undefined : length });
      }}
      slotProps={{ htmlInput: { inputMode: 'numeric', maxLength: 9 } }}
    />
  );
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
      <MaxLengthField check={check} onChange={onChange} />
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
