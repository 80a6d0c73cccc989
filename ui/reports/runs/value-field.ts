import type { SxProps } from '@mui/material';
import type { Ref } from 'react';
import type { GivenValue } from '../../../contracts/parameters.ts';

/** What the fields that pick or list a parameter's values have in common. */
export interface ValueFieldProps<Value = string | string[] | null> {
  label: string;
  value: GivenValue | null | undefined;
  /** Gives a list if the field takes several values, and otherwise one value or `null`. */
  onChange: (value: Value) => void;
  /** Says what no value means. */
  blank?: string;
  error?: string;
  inputRef?: Ref<HTMLInputElement>;
  sx?: SxProps;
}
