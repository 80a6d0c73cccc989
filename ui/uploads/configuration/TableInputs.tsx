import AddIcon from '@mui/icons-material/Add';
import CheckIcon from '@mui/icons-material/Check';
import { Autocomplete, Box, Button, Chip, Stack, TextField, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { Table } from '../../../contracts/tables.ts';
import { parseMapping } from '../../../contracts/uploads.ts';
import { useField } from '../../components/Inputs.tsx';
import { withColumns, withoutColumn } from './suggestions.ts';
import { useDraft } from './useDraft.ts';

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

/** The table's columns, each a switch that puts it in the mapping's text or takes it out. */
export function TableColumns({ table }: { table: Table }): ReactElement {
  const [draft, change] = useDraft();
  const parsed = parseMapping(draft.columnMapping);
  const mapped = new Set(parsed?.map(({ column }) => column));
  const columns = table.columns.filter(({ generated }) => !generated);
  const unmapped = columns.filter(({ name }) => !mapped.has(name));
  // Rewriting a half-typed mapping would throw the typing away.
  const disabled = parsed === null;

  return (
    <Box role="group" aria-label={`Columns of ${table.name}`}>
      <Stack direction="row" sx={{ justifyContent: 'space-between', flexWrap: 'nowrap', gap: 0 }}>
        <Typography variant="body2" color="textSecondary">
          Columns of {table.name}
        </Typography>
        <Button
          size="small"
          disabled={disabled || unmapped.length === 0}
          onClick={() => change(withColumns(draft, unmapped))}
        >
          Map all
        </Button>
      </Stack>
      <Stack direction="row" sx={{ gap: 0.75, mt: 0.5 }}>
        {columns.map((column) => {
          const on = mapped.has(column.name);
          return (
            <Chip
              key={column.name}
              label={column.name}
              title={column.declaredType}
              icon={on ? <CheckIcon /> : <AddIcon />}
              color={on ? 'primary' : 'default'}
              variant="outlined"
              aria-pressed={on}
              disabled={disabled}
              onClick={() =>
                change(on ? withoutColumn(draft, column.name) : withColumns(draft, [column]))
              }
            />
          );
        })}
      </Stack>
    </Box>
  );
}
