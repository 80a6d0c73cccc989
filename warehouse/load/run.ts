import { createHash } from 'node:crypto';
import { Unavailable } from '../../contracts/errors.ts';
import type { Driver } from '../driver.ts';
import { LoadError, OutcomeUnknown } from '../errors.ts';
import type { LoadRequest, LoadResult, LoadRow } from '../port.ts';
import { withBooleans } from '../query/booleans.ts';
import { reasonShortener, shortenedSample } from '../shorten.ts';
import { distinctKeys, screenKeys } from './keys.ts';
import type { LoadSession, Removed, RowHashes, Written } from './session.ts';

const NOTHING_REMOVED: Removed = { deleted: 0, deletedSample: [] };
/** Bounds the depth of a hierarchy whose rows come before their parents. */
const MAX_PASSES = 50;

export async function runLoad(
  beginLoad: Driver['beginLoad'],
  request: LoadRequest,
): Promise<LoadResult> {
  const session = await beginLoad(request);
  try {
    const isReplace = request.mode === 'replace';
    const { rows, refused: badKeys } = await screenKeys(session, request);
    const hashes = request.withFingerprint && (await hashMatches(session, request, rows));
    const removed = isReplace && rows.length ? await remove(session, rows) : NOTHING_REMOVED;
    const { inserted, updated, refused: badRows } = await writeParentsFirst(session, rows);

    const shorten = reasonShortener();
    const refused = [...badKeys, ...badRows].map(({ row, message }) => ({
      row,
      message: shorten(message),
    }));
    refused.sort((first, second) => first.row - second.row);
    const isFlawed = refused.length > 0 || request.othersRefused === true;
    const committed = !request.dryRun && !(isFlawed && (isReplace || request.allOrNothing));
    const result: LoadResult = { committed, inserted, updated, ...removed, refused };
    if (hashes) result.fingerprint = fingerprintOf(hashes, result);
    if (committed) {
      await request.beforeCommit?.(result);
      await commit(session);
    }
    return result;
  } finally {
    await session.close();
  }
}

async function hashMatches(
  session: LoadSession,
  { mode }: LoadRequest,
  rows: readonly LoadRow[],
): Promise<RowHashes> {
  if (mode === 'insert' || !rows.length) return new Map();
  return session.hashMatches(mode === 'replace' ? distinctKeys(session.target.keys, rows) : rows);
}

async function remove(session: LoadSession, rows: readonly LoadRow[]): Promise<Removed> {
  const removed = await session.remove(distinctKeys(session.target.keys, rows));
  // The user confirms a count and a sample of this table's rows, so a delete that also changes
  // other tables is refused.
  const others = removed.deleted ? await session.cascades() : [];
  if (others.length) {
    throw new LoadError(
      `Replacing these rows could also delete or change rows of ${others.join(', ')}. Use upsert`,
    );
  }
  const sample = removed.deletedSample.map((cells) => cells.map(shortenedSample));
  return { ...removed, deletedSample: withBooleans(sample, session.target.columns) };
}

/** Tries rows with a missing parent again for as long as others, perhaps their parents, get in. */
async function writeParentsFirst(session: LoadSession, rows: readonly LoadRow[]): Promise<Written> {
  const total: Written = { inserted: 0, updated: 0, refused: [] };
  let pending = rows;
  for (let pass = 1; pending.length; pass++) {
    const { inserted, updated, refused } = await session.write(pending);
    total.inserted += inserted;
    total.updated += updated;

    const mayRetry = inserted + updated > 0 && pass < MAX_PASSES;
    const orphans = new Set<number>();
    for (const entry of refused) {
      if (mayRetry && entry.missingParent) orphans.add(entry.row);
      else total.refused.push(entry);
    }
    pending = orphans.size ? pending.filter(({ row }) => orphans.has(row)) : [];
  }
  return total;
}

async function commit(session: LoadSession): Promise<void> {
  try {
    await session.commit();
  } catch (error) {
    throw error instanceof Unavailable ? new OutcomeUnknown(error.cause) : error;
  }
}

/**
 * A hash of the rows that a load changed or deleted, as they were before it. Those rows were locked
 * when they were hashed. A row that another writer added afterwards is not hashed, but changes the
 * counts, which are part of the hash.
 */
function fingerprintOf(hashes: RowHashes, result: LoadResult): string {
  const untouched = new Set(result.refused.map(({ row }) => row));
  const digest = createHash('sha256').update(`${result.updated} ${result.deleted}`);
  for (const row of [...hashes.keys()].sort((first, second) => first - second)) {
    if (!untouched.has(row)) digest.update(` ${row}:${hashes.get(row)}`);
  }
  return digest.digest('hex');
}
