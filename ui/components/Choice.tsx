import { TextField, type TextFieldProps } from '@mui/material';
import type { ReactElement } from 'react';

/** The options of the browser's own select: `blank` for the empty value, then one for each label. */
export function optionsOf(blank: string, labels: Record<string, string>): ReactElement[] {
  return [['', blank], ...Object.entries(labels)].map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));
}

export type ChoiceProps<Value extends string> = Omit<TextFieldProps, 'value' | 'onChange'> & {
  value: Value | undefined;
  labels: Record<Value, string>;
  /** Words the empty choice. */
  blank: string;
  onChange: (value: Value | undefined) => void;
};

/** An optional choice that is not a field of a form. */
export function Choice<Value extends string>(props: ChoiceProps<Value>): ReactElement {
  const { value, labels, blank, onChange, slotProps, ...field } = props;
  // The answer to a question may be one that is not normally offered.
  const offered = value && !Object.hasOwn(labels, value) ? { ...labels, [value]: value } : labels;
  return (
    <TextField
      select
      fullWidth
      {...field}
      value={value ?? ''}
      onChange={(event) => onChange((event.target.value || undefined) as Value | undefined)}
      slotProps={{ ...slotProps, select: { native: true } }}
    >
      {optionsOf(blank, offered)}
    </TextField>
  );
}
