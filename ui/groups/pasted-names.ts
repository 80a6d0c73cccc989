// Finds the users of a pasted list. Only a whole username or address counts as a match.
import { identityKey, type User } from '../../contracts/users.ts';

export const MAX_PASTED_NAMES = 20_000;
const LONGEST_NAME = 254;
/** Of the names in one request, whose address the server limits. */
const MAX_QUERY_LENGTH = 6000;

type Named = Pick<User, 'id' | 'username' | 'email'>;

/** Whether the text is several names, and not something to search for. */
export function isList(text: string): boolean {
  return linesOf(text).flatMap(partsOf).length > 1;
}

function linesOf(text: string): string[] {
  return text
    .split(/[\r\n\t]/)
    .map((line) => line.trim())
    .filter(Boolean);
}

/** A mail program writes `"Doe, Jane" <jane@example.com>; …`. A username may hold a space. */
function partsOf(line: string): string[] {
  return line
    .replace(/"[^"]*"\s*</g, '<')
    .split(/[,;]/)
    .flatMap((part) => {
      const address = /^[^<>@]*<([^<>]+)>$/.exec(part.trim())?.[1];
      const words = part.trim().split(/\s+/);
      if (address) return address.trim();
      return words.every((word) => word.includes('@')) ? words : part.trim();
    })
    .filter(Boolean);
}

/** What to ask the server for, in batches. A whole line is asked for too: it may be one username. */
export function batchesOf(text: string): string[][] {
  const lines = linesOf(text);
  if (lines.flatMap(partsOf).length > MAX_PASTED_NAMES)
    throw new Error(`At most ${MAX_PASTED_NAMES} names can be pasted at once`);
  const batches: string[][] = [];
  let length = Infinity;
  for (const name of new Set(lines.flatMap((line) => [line, ...partsOf(line)]))) {
    if (name.length > LONGEST_NAME) continue;
    const size = new URLSearchParams({ name: JSON.stringify(name) }).toString().length;
    if (length + size > MAX_QUERY_LENGTH) {
      batches.push([]);
      length = 0;
    }
    batches.at(-1)?.push(name);
    length += size;
  }
  return batches;
}

export interface Matched {
  userIds: string[];
  unknown: string[];
  /** One person's username, and another's address. */
  ambiguous: string[];
}

export function matchNames(text: string, users: Named[]): Matched {
  const owners = new Map<string, Set<string>>();
  for (const { id, username, email } of users) {
    for (const key of [username, email].map(identityKey))
      owners.set(key, (owners.get(key) ?? new Set<string>()).add(id));
  }
  const ownersOf = (name: string): string[] => [...(owners.get(identityKey(name)) ?? [])];
  const all = linesOf(text).flatMap((line) => (ownersOf(line).length > 0 ? line : partsOf(line)));
  const names = [...new Set(all)];
  const ownedBy = (count: number): string[] =>
    names.filter((name) => ownersOf(name).length === count);
  return {
    userIds: [...new Set(ownedBy(1).flatMap(ownersOf))],
    unknown: ownedBy(0),
    ambiguous: ownedBy(2),
  };
}
