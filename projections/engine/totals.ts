import type { Position } from '../../adapters/event-log/port.ts';
import type {
  Changed,
  Condition,
  Generation,
  Head,
  ReadStore,
} from '../../adapters/read-store/port.ts';
import { inTurns } from '../../core/runtime/turns.ts';
import type { Projection } from './projection.ts';

export type TotalOf = (head: Head, projection: Projection, where: Condition[]) => Promise<number>;

/** A total below this is not kept: counting it again is as quick as updating it. */
const LEAST_REMEMBERED = 500;
const MOST_KEPT = 200;
/** About 30 MB. */
const MOST_IDS = 400_000;

/**
 * Gives exact totals whose cost does not grow with the collection. Even on an index, a store counts
 * by visiting every match, which misses the target for lists: docs/architecture.md has the figure.
 * So a large total that is asked for a second time is kept, as a `LiveCount`.
 */
export function rememberTotals(reads: ReadStore): TotalOf {
  /** The least recently used first. `null` marks a total that has been asked for only once. */
  const kept = new Map<string, LiveCount | null>();
  const inTurn = inTurns();

  function keep(key: string, live: LiveCount | null): void {
    kept.set(key, live);
    let ids = [...kept.values()].reduce((sum, each) => sum + (each?.idCount() ?? 0), 0);
    for (const [oldest, each] of kept) {
      if (kept.size <= MOST_KEPT && ids <= MOST_IDS) return;
      ids -= each?.idCount() ?? 0;
      kept.delete(oldest);
    }
  }

  return async (head, projection, where) => {
    const generation = reads.generation(head.generation);
    const key = JSON.stringify([head.generation, projection.name, where]);

    async function fromLiveCount(): Promise<number | null> {
      const known = kept.get(key);
      if (known === undefined) return null;
      const live =
        known ?? (await startLiveCount({ generation, projection, where }, head.checkpoint));
      const count = (await live?.update(head.checkpoint)) ?? null;
      kept.delete(key);
      if (count !== null) keep(key, live);
      return count;
    }

    const updated = kept.has(key) ? await inTurn(key, fromLiveCount) : null;
    if (updated !== null) return updated;
    const count = await generation.count(projection.name, where);
    // Both stores know the size of a whole collection.
    const isSlow = where.length > 0 && count >= LEAST_REMEMBERED;
    const fits = projection.appendOnly || count < MOST_IDS;
    if (isSlow && fits && !kept.has(key)) keep(key, null);
    return count;
  };
}

/**
 * A count that is kept up to date without counting again. Any record that was written since a
 * checkpoint has a later position, so only those records are read.
 */
interface LiveCount {
  /** How many ids it keeps in memory. */
  idCount(): number;
  /**
   * The count now, or `null` if so much has changed that counting afresh is quicker. Read the
   * checkpoint before the call, and make one call at a time.
   */
  update(checkpoint: Position): Promise<number | null>;
}

interface Filter {
  generation: Generation;
  projection: Projection;
  where: Condition[];
}

const MOST_CHANGES = 5000;

async function changesAfter(filter: Filter, after: Position): Promise<Changed[] | null> {
  const { generation, projection, where } = filter;
  const changes = await generation.changed(projection.name, { after, where, limit: MOST_CHANGES });
  return changes.length < MOST_CHANGES ? changes : null;
}

/** Keeps the matching ids, since a changed record may or may not have been counted before. */
async function countByIds(filter: Filter, after: Position): Promise<LiveCount> {
  const ids = new Set(await filter.generation.ids(filter.projection.name, filter.where));
  return {
    idCount: () => ids.size,
    async update(checkpoint) {
      const changes = await changesAfter(filter, after);
      if (!changes) return null;
      for (const { id, matches } of changes) ids[matches ? 'add' : 'delete'](id);
      if (checkpoint > after) after = checkpoint;
      return ids.size;
    },
  };
}

/** For records that never change, it is enough to keep the number of matches up to a checkpoint. */
async function countOfAppended(filter: Filter, after: Position): Promise<LiveCount | null> {
  const later = async (): Promise<Changed[] | undefined> =>
    (await changesAfter(filter, after))?.filter(({ matches }) => matches);

  const before = await later();
  const total = await filter.generation.count(filter.projection.name, filter.where);
  // A match that arrived during the count may be in it or not.
  if (!before || before.length !== (await later())?.length) return null;
  let settled = total - before.length;
  return {
    idCount: () => 0,
    async update(checkpoint) {
      const added = await later();
      if (!added) return null;
      const count = settled + added.length;
      settled += added.filter(({ position }) => position <= checkpoint).length;
      if (checkpoint > after) after = checkpoint;
      return count;
    },
  };
}

/** Gives `null` if the collection is changing too fast to start one. */
function startLiveCount(filter: Filter, checkpoint: Position): Promise<LiveCount | null> {
  return (filter.projection.appendOnly ? countOfAppended : countByIds)(filter, checkpoint);
}
