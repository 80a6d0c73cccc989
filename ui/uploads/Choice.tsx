import TextField from '@mui/material/TextField';
import type { ReactElement } from 'react';
import { choicesOf, Options } from '../components/Options.tsx';

interface Props<Value extends string> {
  label: string;
  value: Value | undefined;
  labels: Record<Value, string>;
  /** Words the empty choice. */
  blank: string;
  disabled?: boolean;
  onChange: (value: Value | undefined) => void;
}

/** An optional choice that is not a field of a form. */
export function Choice<Value extends string>(props: Props<Value>): ReactElement {
  const { label, value, labels, blank, disabled, onChange } = props;
  // The answer to a question may be one that is not normally offered.
  const offered = value && !Object.hasOwn(labels, value) ? { ...labels, [value]: value } : labels;
  return (
    <TextField
      select
      fullWidth
      disabled={disabled}
      label={label}
      value={value ?? ''}
      onChange={(event) => onChange((event.target.value || undefined) as Value | undefined)}
      slotProps={{ select: { native: true } }}
    >
      <Options choices={choicesOf(offered)} blank={blank} />
    </TextField>
  );
}
