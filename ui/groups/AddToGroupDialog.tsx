import { Typography } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { useDataProvider, useNotify } from 'react-admin';
import { z } from 'zod';
import type { Choice } from '../../contracts/choices.ts';
import type { Group } from '../../contracts/groups.ts';
import { fullName, identityKey, type User } from '../../contracts/users.ts';
import { useActions } from '../api/data-provider.ts';
import { formatCount, formatSome } from '../components/format.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { useField } from '../components/Inputs.tsx';
import { Picker } from '../components/Picker.tsx';
import { noMatchesText, useMatches } from '../components/useMatches.ts';

/** One without an id is yet to be created. */
const groupChoice = z.object(
  { id: z.string().nullable(), name: z.string() },
  { error: 'Please select a group, or type the name of a new one and select that' },
);
type GroupChoice = z.infer<typeof groupChoice>;

function optionOf({ id, name }: GroupChoice): Choice & GroupChoice {
  return { id, name, value: id ?? `new/${name}`, label: id ? name : `New group: ${name}` };
}

function GroupChoiceInput(): ReactElement {
  const { value, onChange, error, ref } = useField<GroupChoice | null>('group');
  const [text, setText] = useState('');
  const groups = useMatches<Group>('groups', text);
  const name = text.trim();
  const isTaken = groups.records.some((group) => identityKey(group.name) === identityKey(name));
  const fresh = name && groups.isCurrent && !isTaken ? [{ id: null, name }] : [];
  return (
    <Picker
      autoFocus
      source="group"
      label="Group"
      placeholder="Search, or name a new group"
      options={[...groups.records, ...fresh].map(optionOf)}
      search={{ matches: [groups], onText: setText }}
      chosen={value ? [optionOf(value)] : []}
      onChange={([chosen]) => onChange(chosen ?? null)}
      noOptionsText={name || groups.error ? noMatchesText(groups) : 'Type a name'}
      clearText="Remove the chosen group"
      inputRef={ref}
      error={error}
    />
  );
}

export function AddToGroupDialog(props: { users: User[]; onClose: () => void }): ReactElement {
  const { users, onClose } = props;
  const dataProvider = useDataProvider();
  const { changeMembers } = useActions();
  const notify = useNotify();
  const memberIds = users.map(({ id }) => id);

  async function add({ id, name }: GroupChoice): Promise<void> {
    if (id) await changeMembers(id, { add: memberIds });
    else await dataProvider.create('groups', { data: { name, memberIds } });
    notify(`${formatCount(users.length, 'user is', 'users are')} now in ${name}.`, {
      type: 'success',
    });
  }

  return (
    <FormDialog<{ group: GroupChoice | null }, { group: GroupChoice }>
      title="Add to Group"
      size="xs"
      schema={z.object({ group: groupChoice })}
      defaultValues={{ group: null }}
      submitLabel="Add"
      onSubmit={({ group }) => add(group)}
      onClose={onClose}
    >
      <Typography variant="body2" sx={{ color: 'text.secondary', overflowWrap: 'anywhere' }}>
        {formatSome(users.map(fullName), 5)} will have the group's grants and attributes.
      </Typography>
      <GroupChoiceInput />
    </FormDialog>
  );
}
