import Checkbox from '@mui/material/Checkbox';
import FormControl from '@mui/material/FormControl';
import FormControlLabel from '@mui/material/FormControlLabel';
import FormGroup from '@mui/material/FormGroup';
import FormHelperText from '@mui/material/FormHelperText';
import type { ReactElement } from 'react';
import type { Choice } from '../../components/Options.tsx';
import { useField } from '../../components/useField.ts';

interface Props {
  name: string;
  label: string;
  choices: Choice[];
  row?: boolean;
}

/** A field that holds the ticked values, in the order of the choices. */
export function CheckboxList({ name, label, choices, row }: Props): ReactElement {
  const { value: ticked, onChange, error } = useField<Choice['value'][]>(name);
  function toggle(toggled: Choice['value']): void {
    const values = choices.map(({ value }) => value);
    onChange(values.filter((value) => ticked.includes(value) !== (value === toggled)));
  }
  return (
    <FormControl component="fieldset" error={error !== undefined}>
      <legend style={{ padding: 0, marginBottom: 6, fontSize: 13, fontWeight: 550 }}>
        {label}
      </legend>
      <FormGroup row={row} sx={{ gap: 0.5, overflowWrap: 'anywhere' }}>
        {choices.map(({ value, label }) => (
          <FormControlLabel
            key={value}
            label={label}
            checked={ticked.includes(value)}
            onChange={() => toggle(value)}
            control={<Checkbox sx={{ p: 0.25, mr: 1, borderRadius: 1 }} />}
            sx={{ ml: -0.5 }}
          />
        ))}
      </FormGroup>
      {error && <FormHelperText role="alert">{error}</FormHelperText>}
    </FormControl>
  );
}
