import { Autocomplete, Box, type SxProps, TextField } from '@mui/material';
import { type ClipboardEvent, type ReactElement, type Ref, useState } from 'react';
import type { GivenValue, Parameter } from '../../../contracts/parameters.ts';
import { SEPARATOR, tidy } from '../../components/attribute-rows.ts';
import { keepEnter } from '../../components/Inputs.tsx';
import { SplitQuestion } from '../../components/SplitQuestion.tsx';

const SHOWN_CHIPS = 12;

interface Props {
  label: string;
  parameter: Parameter;
  value: GivenValue | null | undefined;
  onChange: (values: string[]) => void;
  /** Says what no value means. */
  blank?: string;
  error?: string;
  inputRef?: Ref<HTMLInputElement>;
  sx?: SxProps;
}

/** The values of a list as chips. They are chosen among a parameter's choices, or else typed. */
export function ListField(props: Props): ReactElement {
  const { label, parameter, onChange, blank, error, inputRef, sx } = props;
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

  const chips = (
    <Autocomplete
      multiple
      filterSelectedOptions
      freeSolo={isTyped}
      // What is typed counts once the input is left, even without Enter.
      autoSelect={isTyped}
      size="small"
      limitTags={SHOWN_CHIPS}
      options={isTyped ? [] : tidy(parameter.choices?.map(String) ?? [])}
      value={values}
      onChange={(_, chosen) => onChange(tidy(chosen))}
      onKeyDown={keepEnter}
      clearText="Remove all values"
      noOptionsText="No further choices"
      renderInput={(input) => (
        <TextField
          {...input}
          label={label}
          placeholder={values.length === 0 ? blank : undefined}
          inputRef={inputRef}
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
