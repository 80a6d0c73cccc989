import Autocomplete from '@mui/material/Autocomplete';
import TextField from '@mui/material/TextField';
import type { ReactElement } from 'react';
import type { Table } from '../../../contracts/tables.ts';
import { useField } from '../../components/useField.ts';

interface Props {
  tables: Table[];
  helperText: string;
}

export function TableNameInput({ tables, helperText }: Props): ReactElement {
  const { value, onChange, error, ref } = useField('tableName');
  return (
    <Autocomplete
      freeSolo
      openOnFocus
      disableClearable
      size="small"
      options={tables.filter(({ isView }) => !isView).map(({ name }) => name)}
      value={value}
      inputValue={value}
      onInputChange={(_, typed) => onChange(typed)}
      renderInput={(input) => (
        <TextField
          {...input}
          inputRef={ref}
          label="Database Table Name"
          error={error !== undefined}
          helperText={error ?? helperText}
        />
      )}
    />
  );
}
