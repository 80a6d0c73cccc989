import { Autocomplete, Box, TextField, useForkRef } from '@mui/material';
import { type ClipboardEvent, type ReactElement, type KeyboardEvent, useState } from 'react';
import type { Parameter } from '../../../contracts/parameters.ts';
import { SEPARATOR, tidy } from '../../components/attribute-rows.ts';
import { keepEnter } from '../../components/Inputs.tsx';
import { SplitQuestion } from '../../components/SplitQuestion.tsx';
import { useTypedChoice } from '../../components/useTypedChoice.ts';
import type { ValueFieldProps } from './value-field.ts';

const SHOWN_CHIPS = 12;

interface Props extends ValueFieldProps<string[]> {
  parameter: Parameter;
}

/** The values of a list as chips. They are chosen among a parameter's choices, or else typed. */
export function ListField(props: Props): ReactElement {
  const { label, parameter, onChange, blank, inputRef, sx } = props;
  const values = [props.value ?? []].flat().map(String);
  const isTyped = parameter.type !== 'choice';
  const hint =
    parameter.type === 'date' ? 'As YYYY-MM-DD. Enter adds another.' : 'Enter adds another.';

  /** The input would join the cells of a spreadsheet into one value. */
  function paste(event: ClipboardEvent): void {
    const cells = event.clipboardData
      .getData('text')
      .trim()
      .split(/[\n\r\t]/);
    if (cells.length < 2) return;
    event.preventDefault();
    onChange(tidy([...values, ...cells]));
  }

  // Those that it came with, and those that were confirmed, are one value each.
  const [whole, setWhole] = useState(values);
  const doubtful = values.filter((value) => SEPARATOR.test(value) && !whole.includes(value));
  function split(value: string): void {
    onChange(tidy(values.flatMap((each) => (each === value ? each.split(SEPARATOR) : each))));
  }

  const choices = isTyped ? [] : tidy(parameter.choices?.map(String) ?? []);
  const [text, setText] = useState('');
  const matches = choices.filter((each) => each.toLowerCase().includes(text.trim().toLowerCase()));
  const typed = useTypedChoice({
    text: isTyped ? '' : text,
    matches: matches.map((value) => ({ value, label: value })),
    onTake(value) {
      setText('');
      onChange(tidy([...values, value]));
    },
  });
  const ref = useForkRef(typed.input, inputRef);
  const error = typed.problem ?? props.error;

  function takeOnEnter(event: KeyboardEvent): void {
    keepEnter(event);
    const isHighlighted = (event.target as HTMLElement).hasAttribute('aria-activedescendant');
    if (event.key === 'Enter' && !isHighlighted) typed.take();
  }

  const chips = (
    <Autocomplete
      multiple
      filterSelectedOptions
      freeSolo={isTyped}
      // What is typed counts once the input is left, even without Enter.
      autoSelect={isTyped}
      size="small"
      limitTags={SHOWN_CHIPS}
      options={choices}
      value={values}
      onChange={(_, chosen) => onChange(tidy(chosen))}
      clearOnBlur={false}
      inputValue={text}
      onInputChange={(_, next, reason) => reason !== 'reset' && setText(next)}
      onBlur={typed.leave}
      onKeyDown={takeOnEnter}
      clearText="Remove all values"
      noOptionsText="No further choices"
      renderInput={(input) => (
        <TextField
          {...input}
          label={label}
          placeholder={values.length === 0 ? blank : undefined}
          inputRef={ref}
          onPaste={paste}
          error={error !== undefined}
          helperText={error ?? (isTyped && hint)}
        />
      )}
    />
  );
  return (
    <Box sx={sx}>
      {chips}
      <SplitQuestion
        values={isTyped ? doubtful : []}
        onSplit={split}
        onKeep={(kept) => setWhole([...whole, ...kept])}
      />
    </Box>
  );
}
