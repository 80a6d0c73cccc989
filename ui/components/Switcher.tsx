import { ToggleButton, ToggleButtonGroup } from '@mui/material';
import type { ReactElement } from 'react';

interface Props<Value extends string> {
  label: string;
  labels: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

export function Switcher<Value extends string>(props: Props<Value>): ReactElement {
  const { label, labels, value, onChange } = props;
  return (
    <ToggleButtonGroup
      exclusive
      size="small"
      aria-label={label}
      value={value}
      onChange={(_, chosen: Value | null) => chosen && onChange(chosen)}
      sx={{ '& button': { py: 0.25, px: 1.25 } }}
    >
      {Object.entries<string>(labels).map(([option, text]) => (
        <ToggleButton key={option} value={option}>
          {text}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
