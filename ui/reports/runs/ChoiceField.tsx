import { Autocomplete, Box, TextField, useForkRef } from '@mui/material';
import {
  type KeyboardEvent,
  type ReactElement,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react';
import { useFormState } from 'react-hook-form';
import type { Choice } from '../../../contracts/choices.ts';
import { valueText } from '../../../contracts/parameter-values.ts';
import { useFormCheck, useFormWait } from '../../components/form-checks.ts';
import { formatNumber } from '../../components/format.ts';
import { useTypedChoice } from '../../components/useTypedChoice.ts';
import { distinctLabels, withNamesakes } from './choice-labels.ts';
import { Footnote, WithFootnote } from './Footnote.tsx';
import { type ChoiceSource, useChoices, type Verdict } from './useChoices.ts';
import type { ValueFieldProps } from './value-field.ts';

const SHOWN_CHIPS = 4;
const NAMED_LENGTH = 60;
const MAX_SEARCH_LENGTH = 300;
const CHIPS = {
  '& .MuiAutocomplete-inputRoot': { maxHeight: 200, overflowY: 'auto' },
  '&& .MuiAutocomplete-inputRoot .MuiAutocomplete-input': { minWidth: 8, px: 0.5 },
};
const TYPING = {
  ...CHIPS,
  '&& .MuiAutocomplete-inputRoot .MuiAutocomplete-input': { minWidth: 80, px: 0.5 },
};

function notAmong(names: string[]): string {
  return `${valueText(names, NAMED_LENGTH)} ${names.length === 1 ? 'is' : 'are'} not among the choices`;
}

interface Props extends ValueFieldProps {
  source: ChoiceSource;
  multiple?: boolean;
}

/**
 * Picks among choices that the server searches. When the choices change, it drops the values that
 * are no longer among them, and says so. A wrong value that it came with is only marked.
 */
export function ChoiceField(props: Props): ReactElement {
  const { label, source, multiple = false, blank, inputRef, sx } = props;
  // Autocomplete moves its highlight whenever it is given another array.
  const written = JSON.stringify([props.value ?? []].flat().map(String).filter(Boolean));
  const values = useMemo(() => JSON.parse(written) as string[], [written]);
  const [text, setText] = useState('');
  const [isOpen, setOpen] = useState(false);
  const { matches, total, isCurrent, verdict, error, retry } = useChoices(source, values, text);

  // A value keeps its label after it has left the matches, or the choices.
  const [known, setKnown] = useState<Choice[]>([]);
  const seen = [...known, ...(verdict?.found ?? []), ...matches];
  const labels = distinctLabels(seen);
  const labelOf = (value: string): string => labels.get(value) ?? value;
  const [dropped, setDropped] = useState<string[]>([]);
  const [isHeldBack, setHeldBack] = useState(false);

  function change(next: string[], lost: string[] = []): void {
    setKnown(withNamesakes(next, seen));
    setDropped(lost.map(labelOf));
    setHeldBack(false);
    props.onChange(multiple ? next : (next[0] ?? null));
  }

  const [firstKey] = useState(source.key);
  const [hasChanged, setChanged] = useState(false);
  if (source.key !== firstKey && !hasChanged) setChanged(true);

  const unknown = new Set(verdict?.unknown);
  const wrong = values.filter((value) => unknown.has(value));
  const [followed, setFollowed] = useState<Verdict>();
  const { isSubmitting } = useFormState();
  const isDropUnseen = useRef(false);
  const follow = useEffectEvent((latest: Verdict) => {
    setFollowed(latest);
    if (!hasChanged || wrong.length === 0) return setKnown(withNamesakes(values, seen));
    isDropUnseen.current = isSubmitting;
    const kept = values.filter((value) => !unknown.has(value));
    change(kept, wrong);
  });
  useEffect(() => {
    if (verdict) follow(verdict);
  }, [verdict]);

  const failure = source.waiting === undefined ? error?.message : undefined;
  const hindrance = source.waiting ?? failure;
  const typed = useTypedChoice({
    text,
    matches: hindrance === undefined ? (isCurrent ? matches : undefined) : [],
    onTake(value) {
      setText('');
      if (!multiple) setOpen(false);
      change(multiple ? [...new Set([...values, value])] : [value]);
    },
  });
  const ref = useForkRef(typed.input, inputRef);

  const isFollowed = verdict !== undefined && verdict === followed;
  useFormWait(hasChanged && values.length > 0 && !isFollowed && hindrance === undefined);
  // Nothing is sent with fewer values than were on show when it was asked for.
  useFormCheck(() => {
    const isUnseen = isDropUnseen.current && dropped.length > 0;
    isDropUnseen.current = false;
    if (!isUnseen) setDropped([]);
    setHeldBack(isUnseen);
    return isUnseen ? typed.input.current : null;
  });

  /** With the list open, Enter picks a match of what was typed. It never sends the form. */
  function guardEnter(event: KeyboardEvent & { defaultMuiPrevented?: boolean }): void {
    if (event.key !== 'Enter') return;
    const picksFromList = isOpen && isCurrent && matches.length > 0;
    if (!picksFromList) typed.take();
    if (!isOpen) return;
    event.preventDefault();
    event.stopPropagation();
    event.defaultMuiPrevented = !picksFromList;
  }

  // A chip waits for its label, since its value may be an id that means nothing to the reader.
  const isAwaited = multiple && !verdict && hindrance === undefined;
  const untaken = typed.problem && (hindrance ?? typed.problem);
  const stray = wrong.length > 0 ? `${notAmong(wrong)}.` : undefined;
  const problem = untaken ?? props.error ?? stray ?? failure;
  const outcome = values.length === 0 && blank ? ` This now reads "${blank}".` : '';
  const news = dropped.length > 0 && `Removed: ${notAmong(dropped)} any more.${outcome}`;
  const more = `The first ${matches.length} of ${formatNumber(total)}. Type to find others.`;
  return (
    <Footnote value={total > matches.length ? more : ''}>
      <Autocomplete<string, boolean>
        autoHighlight
        multiple={multiple}
        disableCloseOnSelect={multiple}
        size="small"
        limitTags={SHOWN_CHIPS}
        options={matches.map(({ value }) => value)}
        filterOptions={(all) => all}
        getOptionLabel={(value) => labels.get(value) ?? (isAwaited ? '…' : value)}
        getOptionKey={(value) => value}
        value={multiple ? values : (values[0] ?? null)}
        onChange={(_, chosen) => change([chosen ?? []].flat())}
        clearOnBlur={false}
        inputValue={text || (multiple ? '' : labelOf(values[0] ?? ''))}
        onInputChange={(_, next, reason) => {
          if (reason === 'input') setText(next.slice(0, MAX_SEARCH_LENGTH));
          else if (reason !== 'reset') setText('');
        }}
        onBlur={() => (text.trim() === '' ? setText('') : typed.leave())}
        open={isOpen}
        onOpen={() => {
          setOpen(true);
          if (failure) retry();
        }}
        onClose={(_, reason) => {
          setOpen(false);
          if (reason === 'selectOption') setText('');
        }}
        onKeyDown={guardEnter}
        clearText={multiple ? 'Remove all values' : 'Clear'}
        noOptionsText={hindrance ?? (isCurrent ? 'No matches' : 'Searching…')}
        slotProps={{ paper: { component: WithFootnote } }}
        sx={sx}
        renderInput={(input) => (
          <TextField
            {...input}
            label={label}
            placeholder={values.length === 0 ? (blank ?? 'Choose…') : undefined}
            inputRef={ref}
            error={problem !== undefined}
            sx={text === '' ? CHIPS : TYPING}
            helperText={
              news && problem === undefined ? (
                <Box component="span" role="alert" sx={{ color: 'warning.main' }}>
                  {news} {isHeldBack && 'Nothing was run. Check this, and run it again.'}
                </Box>
              ) : (
                (problem ?? source.waiting)
              )
            }
          />
        )}
      />
    </Footnote>
  );
}
