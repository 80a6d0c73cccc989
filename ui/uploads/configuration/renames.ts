import type { MappedColumn } from '../../../contracts/upload-rules.ts';

/** The mapping as it last was when well formed, and the pairs that were taken out of it before. */
export interface KnownPairs {
  mapped: MappedColumn[];
  removed: MappedColumn[];
}

type Likeness = (before: MappedColumn, after: MappedColumn) => boolean;

const sameTitle: Likeness = (before, after) => before.title === after.title;
const sameColumn: Likeness = (before, after) => before.column === after.column;
const samePair: Likeness = (before, after) => sameTitle(before, after) && sameColumn(before, after);

/**
 * What each known pair has become in `mapping`. Where titles and columns were swapped, `leading`
 * says which of the two a pair goes with.
 */
export function successors(
  { mapped, removed }: KnownPairs,
  mapping: MappedColumn[],
  leading: keyof MappedColumn,
): Map<MappedColumn, MappedColumn> {
  const found = new Map<MappedColumn, MappedColumn>();
  const unclaimed = new Set(mapping);
  function claim(pairs: MappedColumn[], isAlike: Likeness): void {
    for (const before of pairs.filter((pair) => !found.has(pair))) {
      const after = [...unclaimed].find((pair) => isAlike(before, pair));
      if (!after) continue;
      found.set(before, after);
      unclaimed.delete(after);
    }
  }

  const halves = leading === 'title' ? [sameTitle, sameColumn] : [sameColumn, sameTitle];
  for (const pairs of [mapped, removed]) {
    for (const isAlike of [samePair, ...halves]) claim(pairs, isAlike);
  }
  // One pair that changed in both halves, while the others stayed, is still that pair.
  if (unclaimed.size === 1 && mapped.length === mapping.length && mapping.length > 1) {
    claim(mapped, (before, after) => mapped.indexOf(before) === mapping.indexOf(after));
  }
  return found;
}

/** Gives entries their new column names. One whose name another has taken is dropped. */
export function rekeyed<T extends { column: string }>(
  entries: T[],
  names: Map<string, string>,
): T[] {
  const taken = new Set(names.values());
  return entries
    .filter(({ column }) => names.has(column) || !taken.has(column))
    .map((entry) => ({ ...entry, column: names.get(entry.column) ?? entry.column }));
}
