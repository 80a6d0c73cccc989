import TextField from '@mui/material/TextField';
import type { ReactElement } from 'react';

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
      {[['', blank], ...Object.entries<string>(offered)].map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </TextField>
  );
}

interface SheetProps {
  sheets: string[];
  value: string | undefined;
  disabled?: boolean;
  onChange: (sheet: string | undefined) => void;
}

export function SheetChoice({ sheets, ...props }: SheetProps): ReactElement {
  const labels = Object.fromEntries(sheets.map((sheet) => [sheet, sheet]));
  return <Choice label="Sheet" blank="Detect" labels={labels} {...props} />;
}
