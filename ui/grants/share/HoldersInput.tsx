import Add from '@mui/icons-material/Add';
import GroupsOutlined from '@mui/icons-material/GroupsOutlined';
import PersonOutlined from '@mui/icons-material/PersonOutlined';
import { Autocomplete, Box, Chip, Stack, TextField, useForkRef } from '@mui/material';
import { type ReactElement, type ReactNode, useRef, useState } from 'react';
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
  /** On its chip. It tells two people of one name apart. */
  label: string;
  note: string;
}

const FIRST = { pagination: { page: 1, perPage: 20 } };
const MOST_SUGGESTED = 6;

function ofGroup({ id, name, memberIds }: Group): Holder {
  const note = `Group of ${formatCount(memberIds.length, 'member')}`;
  return { id, isGroup: true, name, label: `${name} (group)`, note };
}

function ofUser(user: User): Holder {
  const note = `${user.email}${user.isActive ? '' : ', inactive'}`;
  const name = fullName(user);
  return { id: user.id, isGroup: false, name, label: `${name} (${user.username})`, note };
}

interface SuggestionProps {
  chosen: Holder[];
  /** They keep their room, so that the picker does not move while it is typed in. */
  isHidden: boolean;
  onAdd: (group: Holder) => void;
}

/** The first few groups, each one click away. */
function SuggestedGroups({ chosen, isHidden, onAdd }: SuggestionProps): ReactNode {
  const groups = useMatches<Group>('groups', '', FIRST)
    .records.filter(({ id }) => !chosen.some((holder) => holder.id === id))
    .slice(0, MOST_SUGGESTED);
  if (groups.length === 0) return null;
  return (
    <Stack direction="row" sx={{ mt: 1, gap: 0.75, visibility: isHidden ? 'hidden' : undefined }}>
      {groups.map((group) => (
        <Chip
          key={group.id}
          variant="outlined"
          icon={<Add />}
          label={group.name}
          aria-label={`Add the group ${group.name}`}
          // The second half of a double click lands on the group that has moved up.
          onClick={({ detail }) => detail > 1 || onAdd(ofGroup(group))}
        />
      ))}
    </Stack>
  );
}

/** One picker for the form's `userIds` and `groupIds`. Only regular users get grants. */
export function HoldersInput(): ReactElement {
  const userIds = useField<string[]>('userIds');
  const groupIds = useField<string[]>('groupIds');
  const [chosen, setChosen] = useState<Holder[]>([]);
  const [text, setText] = useState('');
  const groups = useMatches<Group>('groups', text, FIRST);
  const users = useMatches<User>('users', text, { ...FIRST, filter: { role: 'user' } });
  const field = useRef<HTMLInputElement>(null);
  const inputRef = useForkRef(field, userIds.ref);
  const error = userIds.error ?? groupIds.error;

  function choose(holders: Holder[]): void {
    setChosen(holders);
    userIds.onChange(holders.filter(({ isGroup }) => !isGroup).map(({ id }) => id));
    groupIds.onChange(holders.filter(({ isGroup }) => isGroup).map(({ id }) => id));
  }

  function addSuggested(group: Holder): void {
    choose([...chosen, group]);
    field.current?.focus();
  }

  const picker = (
    <Autocomplete
      multiple
      filterSelectedOptions
      size="small"
      value={chosen}
      options={[...groups.records.map(ofGroup), ...users.records.map(ofUser)]}
      filterOptions={(options) => options}
      getOptionKey={({ id }) => id}
      getOptionLabel={({ label }) => label}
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
          inputRef={inputRef}
          error={error !== undefined}
          helperText={error}
        />
      )}
    />
  );
  return (
    <div>
      {picker}
      <SuggestedGroups chosen={chosen} isHidden={text !== ''} onAdd={addSuggested} />
    </div>
  );
}
