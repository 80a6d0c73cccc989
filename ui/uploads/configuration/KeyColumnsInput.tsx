import Alert from '@mui/material/Alert';
import Autocomplete from '@mui/material/Autocomplete';
import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import type { ReactElement } from 'react';
import { useField } from '../../components/useField.ts';
import { columnsOf } from './draft.ts';
import { useDraft } from './useDraft.ts';

export function KeyColumnsInput(): ReactElement {
  const [draft] = useDraft();
  const { value, onChange, error, ref } = useField<string[]>('keyColumns');
  const help = draft.mode === 'upsert' ? 'What identifies a record' : 'A period, for example';
  return (
    <Stack sx={{ gap: 1 }}>
      <Autocomplete
        multiple
        size="small"
        options={[...new Set([...columnsOf(draft).map(({ column }) => column), ...value])]}
        value={value}
        onChange={(_, keys) => onChange(keys)}
        renderInput={(input) => (
          <TextField
            {...input}
            inputRef={ref}
            label="Key Columns"
            error={error !== undefined}
            helperText={error ?? help}
          />
        )}
      />
      {draft.mode === 'replace' && value.length === 0 && (
        <Alert severity="warning">Without a key, each upload replaces the whole table.</Alert>
      )}
    </Stack>
  );
}
