import { Autocomplete, Box, createFilterOptions, TextField } from '@mui/material';
import { type KeyboardEvent, type ReactElement, type ReactNode, useState } from 'react';
import type { Choice } from '../../../contracts/choices.ts';
import { PREVIEW_ROWS } from '../../../contracts/limits.ts';
import { valueText } from '../../../contracts/parameter-values.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import type { ValueFieldProps } from '../runs/value-field.ts';
import { type DraftChoices, type Purpose, strayValues, valueTyped } from './draft-choices.ts';
import { useDraftChoices } from './useDraftChoices.ts';

const SHOWN_CHIPS = 4;
const SHOWN_LENGTH = 60;

function noteOn(found: DraftChoices, values: string[]): ReactNode {
  if (found.isCut) return `The first ${PREVIEW_ROWS} are listed. Type the value of any other.`;
  const stray = strayValues(values, found);
  if (stray.length === 0) return found.choices.length === 0 && 'There are no choices.';
  return (
    <Box component="span" sx={{ color: 'warning.main' }}>
      Not among the choices, so a run would fail: {valueText(stray, SHOWN_LENGTH)}
    </Box>
  );
}

interface Props extends ValueFieldProps {
  parameter: Parameter;
  purpose: Purpose;
}

/** Lists a draft's first choices once it is opened. Any other value can be typed. */
export function DraftChoiceField(props: Props): ReactElement {
  const { label, parameter, purpose, onChange, blank, inputRef, sx } = props;
  const { name, multiple = false } = parameter;
  const { found, error, isLoading, load } = useDraftChoices(name, purpose);
  const choices = found?.choices ?? [];
  const [isOpen, setOpen] = useState(false);

  const values = [props.value ?? []].flat().map(String).filter(Boolean);
  // What is being typed, until it is taken as a value.
  const [text, setText] = useState<string | null>(null);
  // A value keeps its label after the choices have changed.
  const [picked, setPicked] = useState<Choice[]>([]);
  const labels = new Map([...picked, ...choices].map((each) => [each.value, each.label]));
  const labelOf = (value: string): string => labels.get(value) ?? value;

  function change(next: string[]): void {
    const distinct = [...new Set(next)].filter(Boolean);
    setPicked(distinct.map((value) => ({ value, label: labelOf(value) })));
    setText(null);
    onChange(multiple ? distinct : (distinct[0] ?? null));
  }
  function takeText(): void {
    if (text !== null) change([...(multiple ? values : []), valueTyped(text.trim(), choices)]);
  }
  /** A single value counts as it is typed, since a preview can start while the focus is here. */
  function type(typed: string): void {
    setText(typed);
    if (!multiple) onChange(valueTyped(typed.trim(), choices) || null);
  }

  /** Enter takes a value. It saves no form, and starts a preview only when there is none to take. */
  function guardEnter(event: KeyboardEvent & { defaultMuiPrevented?: boolean }): void {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    if (isOpen || text !== null) event.stopPropagation();
    // Autocomplete would take the label on show for a typed value.
    const isHighlighted = (event.target as HTMLElement).hasAttribute('aria-activedescendant');
    event.defaultMuiPrevented = text === null && !isHighlighted;
  }

  const problem = props.error ?? error?.message;
  const shown = multiple ? '' : labelOf(values[0] ?? '');
  return (
    <Autocomplete<string, boolean, false, true>
      freeSolo
      forcePopupIcon
      selectOnFocus
      multiple={multiple}
      disableCloseOnSelect={multiple}
      size="small"
      limitTags={SHOWN_CHIPS}
      options={choices.map(({ value }) => value)}
      loading={isLoading}
      filterOptions={createFilterOptions({ stringify: (value) => `${labelOf(value)} ${value}` })}
      getOptionLabel={labelOf}
      getOptionKey={(value) => value}
      value={multiple ? values : (values[0] ?? null)}
      onChange={(_, next, cause) =>
        cause === 'createOption' ? takeText() : change([next ?? []].flat())
      }
      inputValue={text ?? shown}
      onInputChange={(_, typed, cause) => cause === 'input' && type(typed)}
      open={isOpen}
      onOpen={() => {
        setOpen(true);
        if (!found) load();
      }}
      onClose={() => setOpen(false)}
      onBlur={takeText}
      onKeyDown={guardEnter}
      openText="List the choices"
      closeText="Hide the choices"
      clearText={multiple ? 'Remove all values' : 'Clear'}
      sx={sx}
      renderOption={({ key, ...option }, value) => (
        <li key={key} {...option}>
          <Box sx={{ flex: 1, overflowWrap: 'anywhere' }}>{labelOf(value)}</Box>
          {labelOf(value) !== value && (
            <Box sx={{ ml: 1, typography: 'caption', color: 'text.secondary' }}>{value}</Box>
          )}
        </li>
      )}
      renderInput={(input) => (
        <TextField
          {...input}
          label={label}
          placeholder={values.length === 0 ? blank : undefined}
          inputRef={inputRef}
          error={problem !== undefined}
          helperText={problem ?? (found && noteOn(found, text === null ? values : []))}
        />
      )}
    />
  );
}
