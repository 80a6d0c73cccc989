import GroupsOutlined from '@mui/icons-material/GroupsOutlined';
import PersonOutlined from '@mui/icons-material/PersonOutlined';
import { Autocomplete, Box, TextField } from '@mui/material';
import { type ReactElement, useState } from 'react';
import type { Group } from '../../../contracts/groups.ts';
import { fullName, type User } from '../../../contracts/users.ts';
import { formatCount } from '../../components/format.ts';
import { keepEnter, useField } from '../../components/Inputs.tsx';
import { TwoLines } from '../../components/Rows.tsx';
import { noMatchesText, useMatches } from '../../components/useMatches.ts';

interface Holder {
  id: string;
  isGroup: boolean;
  name: string;
  note: string;
}

const FIRST = { pagination: { page: 1, perPage: 20 } };

function ofGroup({ id, name, memberIds }: Group): Holder {
  return { id, isGroup: true, name, note: `Group of ${formatCount(memberIds.length, 'member')}` };
}

function ofUser(user: User): Holder {
  const note = `${user.email}${user.isActive ? '' : ', inactive'}`;
  return { id: user.id, isGroup: false, name: fullName(user), note };
}

/** One picker for the form's `userIds` and `groupIds`. Only regular users get grants. */
export function HoldersInput(): ReactElement {
  const userIds = useField<string[]>('userIds');
  const groupIds = useField<string[]>('groupIds');
  const [chosen, setChosen] = useState<Holder[]>([]);
  const [text, setText] = useState('');
  const groups = useMatches<Group>('groups', text, FIRST);
  const users = useMatches<User>('users', text, { ...FIRST, filter: { role: 'user' } });
  const error = userIds.error ?? groupIds.error;

  function choose(holders: Holder[]): void {
    setChosen(holders);
    userIds.onChange(holders.filter(({ isGroup }) => !isGroup).map(({ id }) => id));
    groupIds.onChange(holders.filter(({ isGroup }) => isGroup).map(({ id }) => id));
  }

  return (
    <Autocomplete
      multiple
      filterSelectedOptions
      size="small"
      value={chosen}
      options={[...groups.records.map(ofGroup), ...users.records.map(ofUser)]}
      filterOptions={(options) => options}
      getOptionKey={({ id }) => id}
      getOptionLabel={({ name, isGroup }) => (isGroup ? `${name} (group)` : name)}
      isOptionEqualToValue={(one, other) => one.id === other.id}
      noOptionsText={noMatchesText(groups, users)}
      clearText="Remove everyone chosen"
      openText="Show people and groups"
      closeText="Hide people and groups"
      onChange={(_, holders) => choose(holders)}
      onInputChange={(_, typed) => setText(typed)}
      onKeyDown={keepEnter}
      renderOption={({ key, ...option }, { isGroup, name, note }) => (
        <Box component="li" key={key} {...option} sx={{ gap: 1.5 }}>
          {isGroup ? <GroupsOutlined color="action" /> : <PersonOutlined color="action" />}
          <TwoLines main={name} note={note} />
        </Box>
      )}
      renderInput={(input) => (
        <TextField
          {...input}
          autoFocus
          label="People and Groups"
          placeholder="Type to search"
          inputRef={userIds.ref}
          error={error !== undefined}
          helperText={error}
        />
      )}
    />
  );
}
