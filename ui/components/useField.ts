import { useInput } from 'react-admin';

export interface Field<T> {
  value: T;
  onChange: (value: T) => void;
  error: string | undefined;
  /** For the element that takes the focus when the field is wrong. */
  ref: (element: { focus: () => void } | null) => void;
}

const unchanged = <T>(value: T): T => value;

/** `useInput` for an input of our own: typed, and with no conversion between null and ''. */
export function useField<T = string>(source: string): Field<T> {
  const { field, fieldState } = useInput({ source, parse: unchanged, format: unchanged });
  const { value, onChange, ref } = field;
  return { value, onChange, ref, error: fieldState.error?.message };
}
