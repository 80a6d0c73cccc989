import { Autocomplete, TextField } from '@mui/material';
import type { ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import { keepEnter, useField } from '../../components/Inputs.tsx';
import { DELETED_GROUP, type MailGroup } from './audience-wording.ts';
import { namesOfGroups, useGroupNames } from './known-names.ts';

const HINT = 'Whoever is an active member when the report goes out is added to Mail To.';

/** The groups that the form can name: all for an admin, and for others those that the report had. */
export function useOfferedGroups(): ReadonlyMap<string, string> {
  const onReport: MailGroup[] | undefined = useWatch({ name: 'mailGroups' });
  return useGroupNames() ?? namesOfGroups(onReport);
}

/** Is shown only where there is a group to choose or to take off. */
export function GroupsInput(): ReactNode {
  const { value, onChange, error, ref } = useField<string[]>('mailGroupIds');
  const offered = useOfferedGroups();
  if (offered.size === 0 && value.length === 0) return null;
  const nameOf = (id: string): string => offered.get(id) ?? DELETED_GROUP;
  const ids = [...new Set([...offered.keys(), ...value])];
  return (
    <Autocomplete
      multiple
      filterSelectedOptions
      size="small"
      options={ids.toSorted((one, other) => nameOf(one).localeCompare(nameOf(other)))}
      getOptionLabel={nameOf}
      getOptionKey={(id) => id}
      value={value}
      onChange={(_event, chosen) => onChange(chosen)}
      onKeyDown={keepEnter}
      noOptionsText="No other group"
      clearText="Remove all groups"
      openText="Show the groups"
      closeText="Hide the groups"
      renderInput={(input) => (
        <TextField
          {...input}
          label="Groups"
          inputRef={ref}
          error={error !== undefined}
          helperText={error ?? HINT}
        />
      )}
    />
  );
}
