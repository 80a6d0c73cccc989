// Attributes as a form holds them.
import type { Attributes } from '../../contracts/attributes.ts';

export interface AttributeRow {
  key: number;
  name: string;
  values: string[];
  /** A value that has not been confirmed with Enter. It is saved with the others. */
  typed: string;
  /** The values that are known to be one each, whatever they hold: stored, or confirmed. */
  whole: string[];
  /** It was added in the form, and so takes the focus. */
  isNew: boolean;
}

let lastKey = 0;

export function newRow(): AttributeRow {
  return { key: ++lastKey, name: '', values: [], typed: '', whole: [], isNew: true };
}

export function rowsOf(attributes: Attributes = {}): AttributeRow[] {
  return Object.entries(attributes).map(([name, values]) => {
    return { ...newRow(), name, values, whole: values, isNew: false };
  });
}

export function tidy(values: string[]): string[] {
  return [...new Set(values.map((value) => value.trim()).filter(Boolean))];
}

function valuesOf({ values, typed }: AttributeRow): string[] {
  return tidy([...values, typed]);
}

export const SEPARATOR = /[,;]/;

/** The values that look like several, and have not been asked about. */
export function doubtfulValues(row: AttributeRow): string[] {
  const whole = new Set(row.whole);
  return valuesOf(row).filter((value) => SEPARATOR.test(value) && !whole.has(value));
}

export function withSplit(row: AttributeRow, value: string): AttributeRow {
  const parts = valuesOf(row).flatMap((each) => (each === value ? each.split(SEPARATOR) : each));
  return { ...row, values: tidy(parts), typed: '' };
}

export function withKept(row: AttributeRow, kept: string[]): AttributeRow {
  return { ...row, values: valuesOf(row), typed: '', whole: [...row.whole, ...kept] };
}

/** Rows of one name are joined. Values without a name go on, for the contract to refuse. */
export function attributesOf(rows: AttributeRow[]): Attributes {
  const joined = new Map<string, string[]>();
  for (const row of rows) {
    const name = row.name.trim();
    const values = valuesOf(row);
    if (values.length > 0) joined.set(name, [...(joined.get(name) ?? []), ...values]);
  }
  return Object.fromEntries(joined);
}

/** A name in use that differs from this one in letter case alone. */
export function spelledOtherwise(name: string, inUse: string[]): string | undefined {
  return inUse.find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
}
