import {
  Autocomplete,
  createFilterOptions,
  type SxProps,
  TextField,
  useForkRef,
} from '@mui/material';
import {
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  type Ref,
  useMemo,
  useState,
} from 'react';
import { useFormContext } from 'react-hook-form';
import { useFormCheck } from './form-checks.ts';
import { type Matches, noMatchesText } from './useMatches.ts';
import { isNamed, type NamedChoice, useTypedChoice } from './useTypedChoice.ts';

const UNTAKEN = 'Pick one from the list, or delete the text.';

const filterByLabel = createFilterOptions<NamedChoice>({ trim: true });

export interface PickerProps<Option> {
  /** The form's field. Text that holds the form back is its error, which unfolds its section. */
  source?: string;
  label: string;
  /** All of them, or with `search` those that match the text. `undefined` while they load. */
  options: Option[] | undefined;
  /** For a list that the server searches. */
  search?: { matches: Matches<unknown>[]; onText: (text: string) => void };
  /** At most one, unless `multiple`. */
  chosen: Option[];
  onChange: (chosen: Option[]) => void;
  multiple?: boolean;
  error?: string;
  helperText?: ReactNode;
  placeholder?: string;
  autoFocus?: boolean;
  inputRef?: Ref<HTMLInputElement>;
  /** An option's line in the list, where that is more than its label. */
  renderOption?: (option: Option) => ReactNode;
  /** Enter takes the first match. Not for a list that lags behind the typing. */
  autoHighlight?: boolean;
  openOnFocus?: boolean;
  /** Without it there is no button that clears the input. */
  clearText?: string;
  openText?: string;
  closeText?: string;
  noOptionsText?: string;
  sx?: SxProps;
}

/**
 * Picks from a list by typing. Text that is an option's whole name counts as picking it. Any other
 * text stays, and keeps the form from being sent.
 */
export function Picker<Option extends NamedChoice>(props: PickerProps<Option>): ReactElement {
  const { source, label, options, search, chosen, onChange, multiple = false, ...more } = props;
  const { error, helperText, placeholder, autoFocus, inputRef, renderOption, ...list } = more;
  const { setError, clearErrors } = useFormContext();
  // `null` while the input shows what is chosen.
  const [edited, setEdited] = useState<string | null>(null);
  const [isOpen, setOpen] = useState(false);
  const text = edited?.trim() ?? '';
  function type(next: string | null): void {
    if (source && text !== '') clearErrors(source);
    setEdited(next);
    search?.onText(next ?? '');
  }

  const known = new Map([...chosen, ...(options ?? [])].map((each) => [each.value, each]));
  const labelOf = (value: string): string => known.get(value)?.label ?? value;
  // Autocomplete moves its highlight whenever it is given another array.
  const written = JSON.stringify(chosen.map(({ value }) => value));
  const values = useMemo(() => JSON.parse(written) as string[], [written]);
  function change(next: string[]): void {
    if (JSON.stringify(next) !== written) onChange(next.flatMap((value) => known.get(value) ?? []));
  }

  const named = [...known.values()].filter((each) => isNamed(each, text));
  const filter = { inputValue: text, getOptionLabel: (each: NamedChoice) => each.label };
  const found = search ? (options ?? []) : filterByLabel(options ?? [], filter);
  const listed = [...new Set([...named, ...found].map(({ value }) => value))];

  const failure = search?.matches.find((each) => each.error)?.error?.message;
  const isCurrent = options && (search?.matches.every((each) => each.isCurrent) ?? true);
  const typed = useTypedChoice({
    text,
    matches: isCurrent || failure ? listed.flatMap((value) => known.get(value) ?? []) : undefined,
    needsWholeName: true,
    onTake(value) {
      type(null);
      setOpen(false);
      change(multiple ? [...new Set([...values, value])] : [value]);
    },
  });
  const untaken = typed.problem && (failure ?? typed.problem);
  useFormCheck(() => {
    if (source && text !== '') setError(source, { message: untaken ?? UNTAKEN });
    return null;
  });

  /** Enter takes the highlighted option, or else what was typed. It never sends the form. */
  function guardEnter(event: KeyboardEvent & { defaultMuiPrevented?: boolean }): void {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    if (text !== '') event.stopPropagation();
    const isHighlighted = (event.target as HTMLElement).hasAttribute('aria-activedescendant');
    // The list may still be that of an earlier text.
    event.defaultMuiPrevented = !isHighlighted || (text !== '' && !isCurrent);
    if (event.defaultMuiPrevented) typed.take();
  }

  /** What is chosen would have the highlight, and Enter would take it in place of the typed text. */
  function isOffered(value: string): boolean {
    if (!values.includes(value)) return true;
    return !multiple && (text === '' || named.some((each) => each.value === value));
  }

  const ref = useForkRef(typed.input, inputRef);
  const problem = untaken ?? error;
  return (
    <Autocomplete<string, boolean>
      fullWidth
      size="small"
      noOptionsText={search ? noMatchesText(...search.matches) : 'No matches'}
      clearIcon={list.clearText ? undefined : null}
      {...list}
      multiple={multiple}
      loading={!options}
      options={[...known.keys()]}
      filterOptions={() => listed.filter(isOffered)}
      getOptionLabel={labelOf}
      getOptionKey={(value) => value}
      value={multiple ? values : (values[0] ?? null)}
      onChange={(_, next) => change([next ?? []].flat())}
      clearOnBlur={false}
      inputValue={edited ?? (multiple ? '' : (chosen[0]?.label ?? ''))}
      onInputChange={(_, next, reason) => {
        if (reason === 'input') type(next);
        else if (reason !== 'reset') type(null);
      }}
      onBlur={() => (text === '' ? type(null) : typed.leave())}
      open={isOpen}
      onOpen={() => setOpen(true)}
      onClose={(_, reason) => {
        setOpen(false);
        if (reason === 'selectOption') type(null);
      }}
      onKeyDown={guardEnter}
      renderOption={({ key, ...item }, value) => {
        const option = known.get(value);
        return (
          <li key={key} {...item}>
            {option && (renderOption?.(option) ?? option.label)}
          </li>
        );
      }}
      renderInput={(input) => (
        <TextField
          {...input}
          {...{ label, placeholder, autoFocus }}
          name={source}
          inputRef={ref}
          error={problem !== undefined}
          helperText={problem ?? helperText}
        />
      )}
    />
  );
}
