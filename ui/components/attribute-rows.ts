// Attributes as a form holds them.
import type { Attributes } from '../../contracts/attributes.ts';

export interface AttributeRow {
  key: number;
  name: string;
  values: string[];
  /** A value that has not been confirmed with Enter. It is saved with the others. */
  typed: string;
  /** It was added in the form, and so takes the focus. */
  isNew: boolean;
}

let lastKey = 0;

export function newRow(): AttributeRow {
  return { key: ++lastKey, name: '', values: [], typed: '', isNew: true };
}

export function rowsOf(attributes: Attributes = {}): AttributeRow[] {
  return Object.entries(attributes).map(([name, values]) => {
    return { ...newRow(), name, values, isNew: false };
  });
}

/** Rows of one name are joined. Values without a name go on, for the contract to refuse. */
export function attributesOf(rows: AttributeRow[]): Attributes {
  const joined = new Map<string, string[]>();
  for (const row of rows) {
    const name = row.name.trim();
    const values = row.typed.trim() ? [...row.values, row.typed.trim()] : row.values;
    if (values.length > 0) joined.set(name, [...(joined.get(name) ?? []), ...values]);
  }
  return Object.fromEntries(joined);
}

/** A name in use that differs from this one in letter case alone. */
export function spelledOtherwise(name: string, inUse: string[]): string | undefined {
  return inUse.find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
}
