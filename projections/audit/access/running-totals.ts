// How many pairs of a person and a resource had access after each moment. With that, the first pages
// of a date that nobody has asked about need no pass over the company.
import { LRUCache } from 'lru-cache';
import type { Tasks } from '../../../core/runtime/tasks.ts';
import { changesOf } from './changes.ts';
import type { HoldingFilter } from './filter.ts';
import { newPace } from './pace.ts';
import type { Moment, Past } from './past.ts';
import { countWhile } from './timeline.ts';
import type { KeyedWorld } from './world.ts';

export type IdFilter = Pick<HoldingFilter, 'userId' | 'resourceId'>;
export type Background = Pick<Tasks, 'run' | 'stopping'>;

/** Moments are only added, so while one keeps its place the same ones come before it. */
interface RunningTotals {
  moments: Moment[];
  totals: number[];
  /** Of the first world that was asked about. A single date is not worth counting them all. */
  firstKey: string;
  isCounting: boolean;
}

const FILTERS_KEPT = 8;
const kept = new WeakMap<Past, LRUCache<string, RunningTotals>>();

async function countOn(
  past: Past,
  filter: IdFilter,
  running: RunningTotals,
  stopping: AbortSignal,
): Promise<void> {
  const pace = newPace();
  const changes = changesOf(past, filter, pace);
  const moments = past.moments.slice();
  const places = [...running.moments.keys()];
  const valid = countWhile(places, (place) => running.moments[place] === moments[place]);
  running.moments.length = running.totals.length = valid;
  for (const moment of moments.slice(valid)) {
    if (stopping.aborted) return;
    const total = (running.totals.at(-1) ?? 0) + (await changes.net(moment));
    running.totals.push(total);
    running.moments.push(moment);
    if (pace.isDue()) await pace.pause();
  }
}

/** Recipients are not among them. If it is not known yet, counting starts, for later questions. */
export function pairsIn(world: KeyedWorld, filter: IdFilter, tasks: Background): number | null {
  const { past, last, key } = world;
  const byFilter = kept.get(past) ?? new LRUCache({ max: FILTERS_KEPT });
  kept.set(past, byFilter);
  const name = JSON.stringify(filter);
  const running = byFilter.get(name) ?? {
    moments: [],
    totals: [],
    firstKey: key,
    isCounting: false,
  };
  byFilter.set(name, running);

  if (!last) return null;
  if (running.moments[last.place] === last.moment) return running.totals[last.place] ?? null;
  if (key !== running.firstKey && !running.isCounting) {
    running.isCounting = true;
    tasks.run('Counting past access', () =>
      countOn(past, filter, running, tasks.stopping).finally(() => (running.isCounting = false)),
    );
  }
  return null;
}
