import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import { type RaRecord, useReference } from 'react-admin';
import { useField } from './Inputs.tsx';
import { Picker, type PickerProps } from './Picker.tsx';
import { useMatches } from './useMatches.ts';
import type { NamedChoice } from './useTypedChoice.ts';

export interface RecordPickerProps extends Pick<
  PickerProps<NamedChoice>,
  'label' | 'helperText' | 'placeholder' | 'sx'
> {
  /** Follows a choice, or its removal, once the form can be sent with it. */
  onChosen?: () => void;
}

interface Props<Item> extends RecordPickerProps {
  source: string;
  resource: string;
  filter?: object;
  choiceOf: (record: Item) => NamedChoice;
  clearText: string;
}

export function byName({ id, name }: { id: string; name: string }): NamedChoice {
  return { value: id, label: name };
}

/** Sets a field to a record's id. The server searches, so the list can be of any length. */
export function RecordPicker<Item extends RaRecord>(props: Props<Item>): ReactElement {
  const { resource, filter, choiceOf, onChosen, ...picker } = props;
  const { value, onChange, error, ref } = useField<string | null>(picker.source);
  const [text, setText] = useState('');
  const matches = useMatches<Item>(resource, text, { filter });

  const [picked, setPicked] = useState<NamedChoice[]>();
  const tell = useEffectEvent(() => onChosen?.());
  useEffect(() => {
    if (picked) tell();
  }, [picked]);

  const isPicked = picked?.[0]?.value === value;
  const { referenceRecord: stored } = useReference<Item>({
    reference: resource,
    id: value ?? '',
    options: { enabled: Boolean(value) && !isPicked },
  });
  const given = value && stored?.id === value ? [choiceOf(stored)] : [];
  return (
    <Picker
      openOnFocus
      placeholder="Type to search"
      closeText="Hide the matches"
      {...picker}
      options={matches.records.map(choiceOf)}
      search={{ matches: [matches], onText: setText }}
      chosen={picked && isPicked ? picked : given}
      onChange={(chosen) => {
        setPicked(chosen);
        onChange(chosen[0]?.value ?? null);
      }}
      inputRef={ref}
      error={error ?? matches.error?.message}
    />
  );
}
