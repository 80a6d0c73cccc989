import type { Condition, Head, ReadStore } from '../../adapters/read-store/port.ts';
import { inTurns } from '../../core/runtime/turns.ts';
import type { Projection } from './projection.ts';
import { startTally, type Tally } from './tally.ts';

export type TotalOf = (head: Head, projection: Projection, where: Condition[]) => Promise<number>;

/** Fewer matches than this are counted as quickly as a tally is brought up to date. */
const LEAST_REMEMBERED = 500;
const MOST_QUESTIONS = 200;
/** About 30 MB. */
const MOST_IDS = 400_000;

/**
 * Exact counts whose cost does not grow with the collection. A store counts by walking the matches,
 * so a large count that is asked for a second time gets a tally.
 */
export function rememberTotals(reads: ReadStore): TotalOf {
  /** The least recently asked first. `null` for a count that has no tally yet. */
  const tallies = new Map<string, Tally | null>();
  const inTurn = inTurns();

  function keep(key: string, tally: Tally | null): void {
    tallies.set(key, tally);
    let ids = [...tallies.values()].reduce((sum, each) => sum + (each?.held() ?? 0), 0);
    for (const [oldest, each] of tallies) {
      if (tallies.size <= MOST_QUESTIONS && ids <= MOST_IDS) return;
      ids -= each?.held() ?? 0;
      tallies.delete(oldest);
    }
  }

  return async (head, projection, where) => {
    const generation = reads.generation(head.generation);
    const key = JSON.stringify([head.generation, projection.name, where]);

    async function fromTally(): Promise<number | null> {
      const known = tallies.get(key);
      if (known === undefined) return null;
      const tally = known ?? (await startTally({ generation, projection, where }, head.checkpoint));
      const count = (await tally?.update(head.checkpoint)) ?? null;
      tallies.delete(key);
      if (count !== null) keep(key, tally);
      return count;
    }

    const tallied = tallies.has(key) ? await inTurn(key, fromTally) : null;
    if (tallied !== null) return tallied;
    const count = await generation.count(projection.name, where);
    // Both stores know the size of a whole collection.
    const isSlow = where.length > 0 && count >= LEAST_REMEMBERED;
    const fits = projection.appendOnly || count < MOST_IDS;
    if (isSlow && fits && !tallies.has(key)) keep(key, null);
    return count;
  };
}
