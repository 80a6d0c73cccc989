import TextField from '@mui/material/TextField';
import type { ReactElement } from 'react';
import { useField } from '../../components/useField.ts';
import { withMapping } from './draft.ts';
import { useDraft } from './useDraft.ts';

const HELP =
  'Comma-separated pairs of Display Name:db_column. Put a title that holds a comma or a colon in "double quotes".';

export function MappingInput(): ReactElement {
  const [draft, change] = useDraft();
  const { value, error, ref } = useField('columnMapping');
  return (
    <TextField
      fullWidth
      multiline
      name="columnMapping"
      label="Column Mapping"
      minRows={2}
      maxRows={8}
      placeholder="Product Name:product_name, Price:price"
      value={value}
      onChange={(event) => change(withMapping(draft, event.target.value))}
      inputRef={ref}
      error={error !== undefined}
      helperText={error ?? HELP}
    />
  );
}
