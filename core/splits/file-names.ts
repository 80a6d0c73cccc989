// In a destination, all the files of a split report lie side by side, so each key needs names of its own.
import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { ROW_PREFIX, variablesIn } from '../../contracts/templates.ts';
import type { Document } from '../../documents/document.ts';
import {
  type FileNames,
  fileNamesOf,
  NAME_BYTES,
  namesFrom,
  safeName,
} from '../../documents/file-names.ts';

const KEY_BYTES = 60;
const DIGEST_LENGTH = 12;
/** Giving a name up can lead to another key's. After so many tries, all take their last. */
const MOST_ROUNDS = 4;

/** As the file systems that ignore case and the form of accents compare names. */
function comparable(name: string): string {
  return name.normalize('NFKC').toUpperCase().toLowerCase();
}

export interface KeyNames extends FileNames {
  key: string;
}

/** The keys that share a name. The first CSV file is named as the workbook and the PDF are. */
function clashesAmong(names: KeyNames[]): Set<string> {
  const holders = new Map<string, string>();
  const clashing = new Set<string>();
  for (const { key, csv } of names) {
    for (const name of csv.map(comparable)) {
      const other = holders.get(name) ?? key;
      holders.set(name, other);
      if (other !== key) clashing.add(other).add(key);
    }
  }
  return clashing;
}

/** The names that a key may take, from the plainest to one that no other key can have. */
function candidatesFor(key: string, base: string, isItsOwn: boolean): string[] {
  const safeKey = safeName(key, KEY_BYTES);
  const stem = safeName(base, NAME_BYTES - Buffer.byteLength(safeKey) - DIGEST_LENGTH - 2);
  const digest = createHash('sha256').update(key).digest('hex').slice(0, DIGEST_LENGTH);
  return [
    ...(isItsOwn ? [base] : []),
    ...(safeKey === key ? [`${stem}_${key}`] : []),
    `${stem}_${safeKey}_${digest}`,
  ];
}

/**
 * A name that is made from the key's own row stands, unless another key has it too. Otherwise the key
 * is added to it, and where that is not enough, a digest of the key. The names that `earlier`
 * deliveries gave stay with their keys.
 */
export async function distinctNames(
  shares: { key: string; document(): Document }[],
  template: string | null,
  usual: string,
  earlier: KeyNames[] = [],
): Promise<KeyNames[]> {
  const namesRow = variablesIn(template ?? '').some((name) => name.startsWith(ROW_PREFIX));
  const sections = { parts: shares[0]?.document().parts ?? [] };
  const given = new Map(earlier.map(({ key, base }) => [key, base]));
  const candidates = new Map<string, string[]>();
  for (const { key, document } of shares) {
    const { base } = await fileNamesOf(document(), template, usual);
    const own = candidatesFor(key, base, namesRow && base !== usual);
    const kept = given.get(key) ?? '';
    candidates.set(key, own.includes(kept) ? [kept] : own);
    // Rows that are in memory never yield to other work.
    if (candidates.size % 100 === 0) await setImmediate();
  }

  const namesAt = (place: number): KeyNames[] =>
    [...candidates].map(([key, own]) => ({ key, ...namesFrom(own.at(place) ?? '', sections) }));
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const names = namesAt(0);
    const clashing = [...clashesAmong([...earlier, ...names])].flatMap((key) =>
      candidates.has(key) ? [candidates.get(key) as string[]] : [],
    );
    if (clashing.length === 0) return names;
    // All give the name up, so that the order of the rows does not decide whose it is.
    for (const own of clashing) if (own.length > 1) own.shift();
  }
  return namesAt(-1);
}
