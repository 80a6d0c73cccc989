import { useContext, useEffect } from 'react';
import { useController, useFormContext } from 'react-hook-form';
import { ShownFields } from './useCheckedForm.ts';

export interface Field<T> {
  value: T;
  onChange: (value: T) => void;
  error: string | undefined;
  /** For the element that takes the focus when the field is wrong. */
  ref: (element: { focus: () => void } | null) => void;
}

/** Binds an input to the form around it. The input must show `error`. */
export function useField<T = string>(name: string): Field<T> {
  const { clearErrors } = useFormContext();
  const { field, fieldState } = useController({ name });
  const { names } = useContext(ShownFields);
  useEffect(() => {
    names.add(name);
    return () => void names.delete(name);
  }, [names, name]);

  return {
    value: field.value as T,
    onChange(value) {
      field.onChange(value);
      if (fieldState.error) clearErrors(name);
    },
    error: fieldState.error?.message,
    ref: field.ref,
  };
}
