import { useCallback } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import type { Draft } from './draft.ts';

/** The whole form, for the pickers that read or set several fields at once. */
export function useDraft(): [Draft, (change: Partial<Draft>) => void] {
  const { setValue, clearErrors } = useFormContext<Draft>();
  const draft = useWatch<Draft>() as Draft;

  const change = useCallback(
    (fields: Partial<Draft>): void => {
      for (const [name, value] of Object.entries(fields)) {
        setValue(name as keyof Draft, value);
        clearErrors(name as keyof Draft);
      }
    },
    [setValue, clearErrors],
  );

  return [draft, change];
}
