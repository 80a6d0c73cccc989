import Box from '@mui/material/Box';
import type { ReactElement, ReactNode } from 'react';
import { DateTimeField, type DateTimeType } from './DateTimeField.tsx';
import { useField } from './useField.ts';

interface DateTimeProps {
  label: string;
  helperText?: ReactNode;
  source: string;
  type: DateTimeType;
  /** Tells an empty input from a half-typed one, which the form's value does not. */
  onTyped?: (isEmpty: boolean) => void;
}

export function DateTimeInput(props: DateTimeProps): ReactElement {
  const { source: name, helperText, onTyped, ...field } = props;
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
      {...field}
    />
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
