import { createHash } from 'node:crypto';
import type { LoadResult } from '../port.ts';
import type { RowHashes } from './session.ts';

/**
 * Stands for the rows that a load changed or deleted, as they were before it. The hashed rows were
 * locked, so a row that another writer added meanwhile, and the load then hit, shows in the counts.
 */
export function fingerprintOf(hashes: RowHashes, result: LoadResult): string {
  const untouched = new Set(result.refused.map(({ row }) => row));
  const digest = createHash('sha256').update(`${result.updated} ${result.deleted}`);
  for (const row of [...hashes.keys()].sort((first, second) => first - second)) {
    if (!untouched.has(row)) digest.update(` ${row}:${hashes.get(row)}`);
  }
  return digest.digest('hex');
}
