// What calendars and destinations have in common: few of them, in one stream, under unique names.
import { conflict } from '../contracts/errors.ts';

export interface Registered<Definition> {
  id: string;
  definition: Definition;
  deleted: boolean;
  version: number;
  createdAt: string;
}

type Named = Registered<{ name: string }>;

export function existing<Entry extends Named>(register: ReadonlyMap<string, Entry>): Entry[] {
  return [...register.values()].filter(({ deleted }) => !deleted);
}

function comparable(name: string): string {
  return name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
}

/** Whether another than `id` has the name, in any case. */
export function isNameTaken(
  register: ReadonlyMap<string, Named>,
  id: string,
  name: string,
): boolean {
  const wanted = comparable(name);
  return existing(register).some(
    (other) => other.id !== id && comparable(other.definition.name) === wanted,
  );
}

export function checkUnused(noun: string, usedBy: string[]): void {
  if (usedBy.length === 0) return;
  throw conflict('in_use', `This ${noun} is still in use by: ${usedBy.join(', ')}`);
}

export function withEntry<Entry extends Named>(
  register: ReadonlyMap<string, Entry>,
  entry: Entry | undefined,
): ReadonlyMap<string, Entry> {
  return entry ? new Map(register).set(entry.id, entry) : register;
}
