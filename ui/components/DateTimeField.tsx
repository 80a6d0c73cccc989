import { TextField, type TextFieldProps, useForkRef } from '@mui/material';
import { type ReactElement, useContext, useEffect, useRef, useState } from 'react';
import { FormChecks } from './CheckedForm.tsx';

export const HALF_TYPED = {
  date: 'Enter a complete, valid date',
  time: 'Enter a complete time',
  'datetime-local': 'Enter a complete, valid date and time',
};
export type DateTimeType = keyof typeof HALF_TYPED;

/** Without a last day, the browser takes years of six digits. */
const LATEST = { date: '9999-12-31', time: undefined, 'datetime-local': '9999-12-31T23:59' };

type Props = Omit<TextFieldProps, 'type' | 'value' | 'onChange' | 'slotProps'> & {
  type: DateTimeType;
  value: string;
  /** Also called when only `isHalfTyped` changes. */
  onChange: (value: string, isHalfTyped: boolean) => void;
  /** On Enter, and when the focus goes. */
  onLeave?: (isHalfTyped: boolean) => void;
  withSeconds?: boolean;
};

/**
 * The browser gives a half-typed date or time as empty, and a half-typed year as 0020. This input
 * tells those from a value, and keeps the form around it from being sent with one.
 */
export function DateTimeField(props: Props): ReactElement {
  const { type, value, onChange, onLeave, withSeconds, inputRef, error, helperText, ...rest } =
    props;
  const input = useRef<HTMLInputElement>(null);
  const typed = useRef({ value, isHalfTyped: false });
  const [refused, setRefused] = useState<string | null>(null);
  if (refused !== null && refused !== value) setRefused(null);

  /** Only typing is doubted: a stored default may well be in the year 1. */
  function notice(isEdit: boolean): void {
    if (!input.current) return;
    const { value: text, validity } = input.current;
    const hasShortYear = type !== 'time' && text.startsWith('0');
    const isHalfTyped = validity.badInput || hasShortYear;
    if (!isEdit && (text !== '' || isHalfTyped === typed.current.isHalfTyped)) return;
    typed.current = { value: text, isHalfTyped };
    if (!isHalfTyped) setRefused(null);
    onChange(text, isHalfTyped);
  }

  function leave(): void {
    notice(false);
    onLeave?.(typed.current.isHalfTyped);
  }

  const checks = useContext(FormChecks);
  useEffect(() => {
    function refuseHalfTyped(): HTMLInputElement | null {
      const { value: text = '', validity } = input.current ?? {};
      const hasShortYear = typed.current.isHalfTyped && text !== '' && text === typed.current.value;
      if (!validity?.badInput && !hasShortYear) return null;
      setRefused(text);
      return input.current;
    }
    checks.add(refuseHalfTyped);
    return () => void checks.delete(refuseHalfTyped);
  }, [checks]);

  return (
    <TextField
      {...rest}
      type={type}
      value={value}
      inputRef={useForkRef(input, inputRef)}
      error={refused !== null || error}
      helperText={refused === null ? helperText : HALF_TYPED[type]}
      onChange={() => notice(true)}
      // Between empty and half typed the value stays empty, so no change is announced.
      onKeyUp={() => notice(false)}
      onKeyDown={({ key }) => key === 'Enter' && leave()}
      onBlur={leave}
      slotProps={{ htmlInput: { max: LATEST[type], step: withSeconds ? 1 : undefined } }}
    />
  );
}
