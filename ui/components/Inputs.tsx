import ChevronRight from '@mui/icons-material/ChevronRight';
import ExpandMore from '@mui/icons-material/ExpandMore';
import { Box, Button } from '@mui/material';
import {
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from 'react';
import { useInput } from 'react-admin';
import { useFormContext, useFormState } from 'react-hook-form';
import { DateTimeField, type DateTimeType } from './DateTimeField.tsx';

export interface Field<T> {
  value: T;
  onChange: (value: T) => void;
  error: string | undefined;
  /** For the element that takes the focus when the field is wrong. */
  ref: (element: { focus: () => void } | null) => void;
}

const unchanged = <T,>(value: T): T => value;

/** `useInput` for an input of our own: typed, and with no conversion between null and ''. */
export function useField<T = string>(source: string): Field<T> {
  const { field, fieldState } = useInput({ source, parse: unchanged, format: unchanged });
  const { value, onChange, ref } = field;
  return { value, onChange, ref, error: fieldState.error?.message };
}

/** The `onKeyDown` of a search within a form, which Enter must not send. */
export function keepEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter') event.preventDefault();
}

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

interface OptionsProps {
  label?: string;
  /** Says what is inside. */
  summary: string;
  /** The fields inside that can be wrong. An error in one unfolds the section. */
  fields: string[];
  startOpen?: boolean;
  children: ReactNode;
}

export function MoreOptions({
  label = 'More Options',
  summary,
  fields,
  startOpen = false,
  children,
}: OptionsProps): ReactElement {
  const [isOpen, setOpen] = useState(startOpen);
  const { setFocus } = useFormContext();
  const { errors } = useFormState();
  const wrong = fields.find((field) => field in errors);
  if (wrong && !isOpen) setOpen(true);
  const onlyWrong = Object.keys(errors).every((field) => fields.includes(field)) && wrong;
  useEffect(() => {
    if (onlyWrong) setFocus(onlyWrong);
  }, [onlyWrong, setFocus]);

  const section = useRef<HTMLDivElement>(null);
  function toggle(): void {
    setOpen(!isOpen);
    requestAnimationFrame(() => section.current?.scrollIntoView({ block: 'nearest' }));
  }

  return (
    <Box ref={section} sx={{ borderTop: 1, borderColor: 'divider', pt: 1.5, scrollMargin: 16 }}>
      <Button
        size="small"
        aria-expanded={isOpen}
        startIcon={isOpen ? <ExpandMore /> : <ChevronRight />}
        onClick={toggle}
        sx={{ ml: -1 }}
      >
        {label}
      </Button>
      {!isOpen && (
        <Box component="span" sx={{ typography: 'caption', color: 'text.secondary' }}>
          {summary}
        </Box>
      )}
      <Box sx={{ display: isOpen ? 'grid' : 'none', gap: 2, pt: 1.5 }}>{children}</Box>
    </Box>
  );
}
