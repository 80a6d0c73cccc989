import { Autocomplete, Box, Paper, type PaperProps, type SxProps, TextField } from '@mui/material';
import {
  createContext,
  type KeyboardEvent,
  type ReactElement,
  type Ref,
  useContext,
  useEffect,
  useEffectEvent,
  useMemo,
  useState,
} from 'react';
import type { Choice } from '../../../contracts/choices.ts';
import type { GivenValue } from '../../../contracts/parameters.ts';
import { formatNumber, formatSome } from '../../components/format.ts';
import { type ChoiceSource, useChoices, type Verdict } from './useChoices.ts';

const SHOWN_CHIPS = 4;
const NAMED = 3;
const MAX_SEARCH_LENGTH = 300;
const FOOT = { px: 2, py: 1, borderTop: 1, borderColor: 'divider', color: 'text.secondary' };
const CHIPS = {
  '& .MuiAutocomplete-inputRoot': { maxHeight: 200, overflowY: 'auto' },
  '&& .MuiAutocomplete-inputRoot .MuiAutocomplete-input': { minWidth: 8, px: 0.5 },
};

const Footnote = createContext('');

function WithFootnote({ children, ...paper }: PaperProps): ReactElement {
  const note = useContext(Footnote);
  return (
    <Paper {...paper}>
      {children}
      {note && (
        <Box role="status" sx={{ ...FOOT, typography: 'caption' }}>
          {note}
        </Box>
      )}
    </Paper>
  );
}

function notAmong(names: string[]): string {
  return `${formatSome(names, NAMED)} ${names.length === 1 ? 'is' : 'are'} not among the choices`;
}

interface Props {
  label: string;
  source: ChoiceSource;
  multiple?: boolean;
  value: GivenValue | null | undefined;
  /** Gives a list if `multiple`, and otherwise one value or `null`. */
  onChange: (value: string | string[] | null) => void;
  /** Says what no value means. */
  blank?: string;
  error?: string;
  inputRef?: Ref<HTMLInputElement>;
  sx?: SxProps;
}

/**
 * Picks among choices that the server searches. When the choices change, it drops the values that
 * are no longer among them, and says so. A wrong value that it came with is only marked.
 */
export function ChoiceField(props: Props): ReactElement {
  const { label, source, multiple = false, blank, inputRef, sx } = props;
  // Autocomplete clears what is being typed whenever it is given another array.
  const written = JSON.stringify([props.value ?? []].flat().map(String).filter(Boolean));
  const values = useMemo(() => JSON.parse(written) as string[], [written]);
  const [text, setText] = useState('');
  const [isOpen, setOpen] = useState(false);
  const { matches, total, isCurrent, verdict, error, retry } = useChoices(source, values, text);

  // A value keeps its label after it has left the matches, or the choices.
  const [known, setKnown] = useState<Choice[]>([]);
  const labels = new Map(
    [...known, ...(verdict?.found ?? []), ...matches].map((each) => [each.value, each.label]),
  );
  const labelOf = (value: string): string => labels.get(value) ?? value;
  const [dropped, setDropped] = useState<string[]>([]);

  function change(next: string[], lost: string[] = []): void {
    setKnown(next.map((value) => ({ value, label: labelOf(value) })));
    setDropped(lost.map(labelOf));
    props.onChange(multiple ? next : (next[0] ?? null));
  }

  const [firstKey] = useState(source.key);
  const [hasChanged, setChanged] = useState(false);
  if (source.key !== firstKey && !hasChanged) setChanged(true);

  const unknown = new Set(verdict?.unknown);
  const wrong = values.filter((value) => unknown.has(value));
  const follow = useEffectEvent(({ found }: Verdict) => {
    const kept = values.filter((value) => !unknown.has(value));
    if (hasChanged && wrong.length > 0) change(kept, wrong);
    else setKnown([...known, ...found]);
  });
  useEffect(() => {
    if (verdict) follow(verdict);
  }, [verdict]);

  /** With the list open, Enter picks a match of what was typed. It never sends the form. */
  function guardEnter(event: KeyboardEvent & { defaultMuiPrevented?: boolean }): void {
    if (event.key !== 'Enter' || !isOpen) return;
    event.preventDefault();
    event.stopPropagation();
    event.defaultMuiPrevented = !isCurrent;
  }

  const failure = source.waiting === undefined ? error?.message : undefined;
  // A chip waits for its label, since its value may be an id that means nothing to the reader.
  const isAwaited = multiple && !verdict && !error && source.waiting === undefined;
  const problem = wrong.length > 0 ? `${notAmong(wrong)}.` : failure;
  const outcome = values.length === 0 && blank ? ` This now reads "${blank}".` : '';
  const news = dropped.length > 0 && `Removed: ${notAmong(dropped)} any more.${outcome}`;
  const isWrong = !news && (props.error ?? problem) !== undefined;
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
        onInputChange={(_, typed, reason) =>
          setText(reason === 'input' ? typed.slice(0, MAX_SEARCH_LENGTH) : '')
        }
        open={isOpen}
        onOpen={() => {
          setOpen(true);
          if (failure) retry();
        }}
        onClose={() => setOpen(false)}
        onKeyDown={guardEnter}
        clearText={multiple ? 'Remove all values' : 'Clear'}
        noOptionsText={source.waiting ?? failure ?? (isCurrent ? 'No matches' : 'Searching…')}
        slotProps={{ paper: { component: WithFootnote } }}
        sx={sx}
        renderInput={(input) => (
          <TextField
            {...input}
            label={label}
            placeholder={values.length === 0 ? (blank ?? 'Choose…') : undefined}
            inputRef={inputRef}
            error={isWrong}
            sx={CHIPS}
            helperText={
              news ? (
                <Box component="span" role="alert" sx={{ color: 'warning.main' }}>
                  {news} {props.error}
                </Box>
              ) : (
                (props.error ?? problem ?? source.waiting)
              )
            }
          />
        )}
      />
    </Footnote>
  );
}
