// The mails of a split report.
import type { UnmatchedKey } from '../../contracts/splits.ts';
import { addressKey } from './keys.ts';

/** One mail of a split report. */
export interface Share {
  key: string;
  to: string[];
  cc: string[];
  /** How many rows it has in each section, and how many bytes they take. A shared section has none. */
  rows: number[];
  bytes: number[];
}

export interface Split {
  /** In the order of the list, or of their first rows. */
  shares: Share[];
  /** In all sections. */
  unmatchedRows: number;
  unmatched: UnmatchedKey[];
  /** Some rows have no key. Once they are mended, they may join a key that has had its mail. */
  hasKeylessRows?: boolean;
}

export function emptyShare(key: string, to: string[], sections: number): Share {
  const none = (): number[] => new Array<number>(sections).fill(0);
  return { key, to, cc: [], rows: none(), bytes: none() };
}

export function rowCountOf({ rows }: Share): number {
  return rows.reduce((sum, count) => sum + count, 0);
}

export function readersOf({ to, cc }: Pick<Share, 'to' | 'cc'>): string[] {
  return [...to, ...cc];
}

export function hasRows({ rows }: Share): boolean {
  return rows.some((count) => count > 0);
}

/** The share that has this key, or else those that go to this address. */
export function sharesFor<Own extends Share>(
  { shares }: { shares: Own[] },
  keyOrAddress: string,
): Own[] {
  const keyed = shares.filter(({ key }) => key === keyOrAddress);
  const address = addressKey(keyOrAddress);
  return keyed.length > 0
    ? keyed
    : shares.filter((share) => readersOf(share).some((each) => addressKey(each) === address));
}
