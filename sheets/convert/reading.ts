import type { DateOrder, DecimalMark } from '../../contracts/upload-rules.ts';

/** Why a value is refused. `reason` completes a sentence that starts with the value. */
export interface Problem {
  reason: string;
  /** What the value means, when it could be read and only does not fit. */
  understood?: string;
  /** A rule's own words, which replace ours. */
  message?: string;
}

/** A canonical value, or why there is none. */
export type Outcome = string | Problem;

/** Converts a text for a column whose type has a `form` of its own, such as an array. */
export type FormConverter = (text: string) => Outcome;

/** How one file's values are read, and what reading them has shown so far. */
export interface Reading {
  dateOrder: DateOrder | undefined;
  decimalMark: DecimalMark | undefined;
  date1904: boolean;
  fromCsv: boolean;
  roundDecimals: boolean;
  timeZone: string;
  /** Values that `roundDecimals` has changed. */
  rounded: number;
  /** One warning of each kind. */
  warnings: Map<string, string>;
}

export function warnOnce(reading: Reading, kind: string, text: () => string): void {
  if (!reading.warnings.has(kind)) reading.warnings.set(kind, text());
}

export const ROUNDING_HINT = 'To round it, turn on "Round decimals" in the upload configuration';
