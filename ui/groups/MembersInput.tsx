import { Alert, Button, Stack, TextField, useForkRef } from '@mui/material';
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactElement,
  useContext,
  useEffect,
  useRef,
  useState,
} from 'react';
import { useFormContext } from 'react-hook-form';
import type { User } from '../../contracts/users.ts';
import { FormChecks } from '../components/CheckedForm.tsx';
import { useField } from '../components/Inputs.tsx';
import { useMatches } from '../components/useMatches.ts';
import { ChosenMembers } from './ChosenMembers.tsx';
import { isList } from './pasted-names.ts';
import { useAdding } from './useAdding.ts';
import { UserChoices } from './UserChoices.tsx';

const STILL_ADDING = 'Nothing was saved: people are still being looked up.';
const LIST_LEFT =
  'Nothing was saved: the list that you typed has not been added. Add it, or empty it.';

/** The form's `memberIds`. Its matches stay on the screen, and never cover the dialog's buttons. */
export function MembersInput(): ReactElement {
  const { value: memberIds, onChange, error, ref } = useField<string[]>('memberIds');
  const { getValues } = useFormContext<{ memberIds: string[] }>();
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState('');
  const hasList = isList(text);
  const matches = useMatches<User>('users', hasList ? '' : text);

  const add = (ids: string[]): void => onChange([...new Set([...ids, ...getValues('memberIds')])]);
  const remove = (id: string): void => onChange(memberIds.filter((other) => other !== id));
  const adding = useAdding(add);

  const checks = useContext(FormChecks);
  useEffect(() => {
    function refuseUnfinished(): HTMLInputElement | null {
      if (!hasList && !adding.isBusy()) return null;
      adding.setNotice({ severity: 'error', text: hasList ? LIST_LEFT : STILL_ADDING });
      return input.current;
    }
    checks.add(refuseUnfinished);
    return () => void checks.delete(refuseUnfinished);
  });

  function addList(list: string): void {
    adding.addList(list);
    setText('');
  }

  function paste(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData('text');
    if (!isList(pasted)) return;
    event.preventDefault();
    addList(pasted);
  }

  function addOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    if (hasList) addList(text);
  }

  function addMatches(): void {
    const { records, total } = matches;
    if (records.length === total) add(records.map(({ id }) => id));
    else adding.addMatches(text.trim(), total);
  }

  return (
    <Stack spacing={1.5}>
      <TextField
        label="Members"
        placeholder="Search, or paste usernames or addresses"
        autoComplete="off"
        value={text}
        inputRef={useForkRef(input, ref)}
        error={error !== undefined}
        helperText={error}
        onChange={(event) => setText(event.target.value)}
        onPaste={paste}
        onKeyDown={addOnEnter}
      />
      {adding.notice && <Alert severity={adding.notice.severity}>{adding.notice.text}</Alert>}
      {hasList ? (
        <Button variant="outlined" onClick={() => addList(text)}>
          Add This List
        </Button>
      ) : (
        <UserChoices
          matches={matches}
          isSearch={text.trim() !== ''}
          chosenIds={memberIds}
          onToggle={(id, isOn) => (isOn ? add([id]) : remove(id))}
          onAddAll={addMatches}
        />
      )}
      <ChosenMembers memberIds={memberIds} onRemove={remove} onRemoveAll={() => onChange([])} />
    </Stack>
  );
}
