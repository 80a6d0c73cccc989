import type { ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import type { Choice } from '../../../contracts/choices.ts';
import { useField } from '../../components/Inputs.tsx';
import { Picker } from '../../components/Picker.tsx';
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
  const choiceOf = (id: string): Choice => ({ value: id, label: offered.get(id) ?? DELETED_GROUP });
  const options = [...offered.keys()].map(choiceOf);
  return (
    <Picker
      multiple
      source="mailGroupIds"
      label="Groups"
      options={options.toSorted((one, other) => one.label.localeCompare(other.label))}
      chosen={value.map(choiceOf)}
      onChange={(chosen) => onChange(chosen.map((group) => group.value))}
      noOptionsText="No other group"
      clearText="Remove all groups"
      openText="Show the groups"
      closeText="Hide the groups"
      inputRef={ref}
      error={error}
      helperText={HINT}
    />
  );
}
