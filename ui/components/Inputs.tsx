import Box from '@mui/material/Box';
import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import FormHelperText from '@mui/material/FormHelperText';
import TextField, { type TextFieldProps } from '@mui/material/TextField';
import { type ReactElement, type ReactNode, useId } from 'react';
import { DateTimeField, type DateTimeType } from './DateTimeField.tsx';
import { type Choice, Options } from './Options.tsx';
import { useField } from './useField.ts';

type InputProps = Omit<TextFieldProps, 'name' | 'label' | 'onChange' | 'value' | 'type'> & {
  name: string;
  label: string;
};

/** There is no type `number`: the browser gives a half-typed one as empty. Numbers are text. */
type TextProps = InputProps & { type?: 'email' | 'password' };

export function TextInput({ name, helperText, ...props }: TextProps): ReactElement {
  const { value, onChange, error, ref } = useField<string | null>(name);
  return (
    <TextField
      fullWidth
      name={name}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value)}
      inputRef={ref}
      error={error !== undefined}
      helperText={error ?? helperText}
      {...props}
    />
  );
}

type DateTimeProps = Pick<InputProps, 'label' | 'helperText'> & {
  source: string;
  type: DateTimeType;
  /** Tells an empty input from a half-typed one, which the form's value does not. */
  onTyped?: (isEmpty: boolean) => void;
};

export function DateTimeInput({
  source: name,
  helperText,
  onTyped,
  ...props
}: DateTimeProps): ReactElement {
  const { value, onChange, error, ref } = useField<string | null>(name);
  return (
    <DateTimeField
      fullWidth
      name={name}
      value={value ?? ''}
      onChange={(text, isHalfTyped) => {
        onChange(text);
        onTyped?.(text === '' && !isHalfTyped);
      }}
      inputRef={ref}
      error={error !== undefined}
      helperText={error ?? helperText}
      {...props}
    />
  );
}

type SelectProps = InputProps & {
  choices: Choice[];
  /** Words the empty choice, if there is to be one. */
  blank?: string;
  onChosen?: () => void;
};

/** The form gets the choice's own value, so a number stays a number. */
export function SelectInput(props: SelectProps): ReactElement {
  const { name, choices, blank, helperText, onChosen, ...rest } = props;
  const { value, onChange, error, ref } = useField<Choice['value'] | null>(name);
  return (
    <TextField
      select
      fullWidth
      name={name}
      value={value ?? ''}
      onChange={({ target }) => {
        onChange(choices.find((choice) => String(choice.value) === target.value)?.value ?? '');
        onChosen?.();
      }}
      inputRef={ref}
      error={error !== undefined}
      helperText={error ?? helperText}
      slotProps={{ select: { native: true } }}
      {...rest}
    >
      <Options choices={choices} blank={blank} />
    </TextField>
  );
}

interface CheckboxProps {
  name: string;
  label: string;
  helperText?: ReactNode;
}

export function CheckboxInput({ name, label, helperText }: CheckboxProps): ReactElement {
  const { value, onChange, error, ref } = useField<boolean>(name);
  const helpId = useId();
  const help = error ?? helperText;
  const checkbox = (
    <Checkbox
      name={name}
      checked={Boolean(value)}
      onChange={(event) => onChange(event.target.checked)}
      slotProps={{ input: { ref, 'aria-describedby': help ? helpId : undefined } }}
      sx={{ p: 0.25, mr: 1, borderRadius: 1 }}
    />
  );
  return (
    <Box>
      <FormControlLabel label={label} control={checkbox} sx={{ ml: -0.5 }} />
      {help && (
        <FormHelperText id={helpId} error={error !== undefined} sx={{ mt: 0, pl: 3.5 }}>
          {help}
        </FormHelperText>
      )}
    </Box>
  );
}

/** Inputs side by side, and one below the other on a phone. */
export function InputRow({ children }: { children: ReactNode }): ReactElement {
  return (
    <Box sx={{ display: 'grid', gap: 2, gridAutoFlow: { sm: 'column' }, gridAutoColumns: '1fr' }}>
      {children}
    </Box>
  );
}
