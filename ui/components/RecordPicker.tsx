import Autocomplete from '@mui/material/Autocomplete';
import type { SxProps } from '@mui/material/styles';
import TextField from '@mui/material/TextField';
import { type ReactElement, type Ref, useState } from 'react';
import type { RaRecord } from 'react-admin';
import { usePagedList } from '../api/usePagedList.ts';

const MATCHES_SHOWN = 50;

interface Props<T> {
  label: string;
  /** For a filter: shown in place of the label while nothing is picked. */
  placeholder?: string;
  resource: string;
  filter?: Record<string, unknown>;
  nameOf: (record: T) => string;
  value: T | null;
  onChange: (record: T | null) => void;
  error?: string;
  ref?: Ref<HTMLInputElement>;
  sx?: SxProps;
}

/** Picks one record of a list of any length: the server searches it as the user types. */
export function RecordPicker<T extends RaRecord>(props: Props<T>): ReactElement {
  const { label, placeholder, resource, filter, nameOf, value, onChange, error } = props;
  const [q, setQ] = useState('');
  const list = usePagedList<T>(resource, {
    filter: { ...filter, q },
    sort: { field: 'name', order: 'ASC' },
    perPage: MATCHES_SHOWN,
  });
  return (
    <Autocomplete
      autoHighlight
      openOnFocus
      sx={props.sx}
      options={list.data ?? []}
      loading={list.isFetching}
      noOptionsText={list.error?.message ?? 'No matches'}
      filterOptions={(options) => options}
      getOptionKey={(record) => record.id}
      getOptionLabel={nameOf}
      isOptionEqualToValue={(one, other) => one.id === other.id}
      clearText={`Remove the chosen ${label.toLowerCase()}`}
      value={value}
      onChange={(_event, record) => onChange(record)}
      onInputChange={(_event, typed, cause) => setQ(cause === 'input' ? typed : '')}
      renderInput={({ slotProps, ...input }) => (
        <TextField
          {...input}
          size="small"
          label={placeholder ? undefined : label}
          placeholder={placeholder ?? 'Type to search'}
          inputRef={props.ref}
          error={error !== undefined}
          helperText={error}
          slotProps={{ ...slotProps, htmlInput: { ...slotProps.htmlInput, 'aria-label': label } }}
        />
      )}
    />
  );
}
