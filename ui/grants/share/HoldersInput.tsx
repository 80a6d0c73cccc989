import Add from '@mui/icons-material/Add';
import GroupsOutlined from '@mui/icons-material/GroupsOutlined';
import PersonOutlined from '@mui/icons-material/PersonOutlined';
import { Chip, Stack, useForkRef } from '@mui/material';
import { type ReactElement, type ReactNode, useRef, useState } from 'react';
import type { Group } from '../../../contracts/groups.ts';
import { fullName, type User } from '../../../contracts/users.ts';
import { formatCount } from '../../components/format.ts';
import { useField } from '../../components/Inputs.tsx';
import { Picker } from '../../components/Picker.tsx';
import { TwoLines } from '../../components/Rows.tsx';
import { useMatches } from '../../components/useMatches.ts';
import type { NamedChoice } from '../../components/useTypedChoice.ts';

interface Holder extends NamedChoice {
  isGroup: boolean;
  name: string;
  /** On its chip. It tells two people of one name apart. */
  label: string;
  note: string;
}

const FIRST = { pagination: { page: 1, perPage: 20 } };
const MOST_SUGGESTED = 6;
const ICON = { color: 'action', sx: { mr: 1.5 } } as const;

function ofGroup({ id, name, memberIds }: Group): Holder {
  const note = `Group of ${formatCount(memberIds.length, 'member')}`;
  return { value: id, isGroup: true, name, label: `${name} (group)`, otherNames: [name], note };
}

function ofUser(user: User): Holder {
  const note = `${user.email}${user.isActive ? '' : ', inactive'}`;
  const name = fullName(user);
  const label = `${name} (${user.username})`;
  const otherNames = [name, user.email, user.username];
  return { value: user.id, isGroup: false, name, label, otherNames, note };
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
    .records.filter(({ id }) => !chosen.some((holder) => holder.value === id))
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
    userIds.onChange(holders.filter(({ isGroup }) => !isGroup).map(({ value }) => value));
    groupIds.onChange(holders.filter(({ isGroup }) => isGroup).map(({ value }) => value));
  }

  function addSuggested(group: Holder): void {
    choose([...chosen, group]);
    field.current?.focus();
  }

  const picker = (
    <Picker
      multiple
      autoFocus
      source="userIds"
      label="People and Groups"
      placeholder="Type to search"
      options={[...groups.records.map(ofGroup), ...users.records.map(ofUser)]}
      search={{ matches: [groups, users], onText: setText }}
      chosen={chosen}
      onChange={choose}
      clearText="Remove everyone chosen"
      openText="Show people and groups"
      closeText="Hide people and groups"
      renderOption={({ isGroup, name, note }) => (
        <>
          {isGroup ? <GroupsOutlined {...ICON} /> : <PersonOutlined {...ICON} />}
          <TwoLines main={name} note={note} />
        </>
      )}
      inputRef={inputRef}
      error={error}
    />
  );
  return (
    <div>
      {picker}
      <SuggestedGroups chosen={chosen} isHidden={text !== ''} onAdd={addSuggested} />
    </div>
  );
}
