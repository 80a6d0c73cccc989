import { LRUCache } from 'lru-cache';
import type { AccessChange } from '../../../contracts/audit.ts';
import type { Found } from '../../engine/read-models.ts';
import { feed } from '../feed.ts';
import type { Reading } from '../reading.ts';
import { type ChangeFilter, changesOf, type HoldingChange } from './changes.ts';
import { newPace } from './pace.ts';
import type { Moment, Past } from './past.ts';
import { changeRowOf } from './rows.ts';
import { countWhile } from './timeline.ts';

export interface ChangeQuery {
  from?: string;
  to?: string;
  filter: ChangeFilter;
  newestFirst: boolean;
}

type Limits = Pick<Reading, 'end' | 'at'>;

const BATCH = 2000;

/**
 * How many changes each moment made that pass one filter, by its place in time. Moments are only
 * added, so while one keeps its place the same ones come before it, and its count holds.
 */
interface Counts {
  moments: Moment[];
  totals: number[];
}

const FILTERS_KEPT = 8;
const counted = new WeakMap<Past, LRUCache<string, Counts>>();

function countsFor(past: Past, filter: ChangeFilter): Counts {
  const kept = counted.get(past) ?? new LRUCache({ max: FILTERS_KEPT });
  counted.set(past, kept);
  const key = JSON.stringify(filter);
  const { length } = past.moments;
  const counts = kept.get(key) ?? { moments: Array(length), totals: Array(length) };
  kept.set(key, counts);
  return counts;
}

/** The moments of a period, each with its place among all of them. */
function* momentsIn(
  moments: Moment[],
  { end, at: present }: Limits,
  { from = '', to, newestFirst }: ChangeQuery,
): Generator<[number, Moment]> {
  const first = countWhile(moments, ({ at }) => at < from);
  const beyond = to ? countWhile(moments, ({ at }) => at <= to) : moments.length;
  for (let step = 0; step < beyond - first; step++) {
    const place = newestFirst ? beyond - 1 - step : first + step;
    const moment = moments[place] as Moment;
    // An expiry that is still to come is not yet a change.
    const isToCome = moment.isExpiry && moment.at > present;
    if (!isToCome && moment.fact.position <= end) yield [place, moment];
  }
}

/** The changes from one instant to another, both included, in batches with pauses between. */
export async function* changesBetween(
  past: Past,
  limits: Limits,
  query: ChangeQuery,
): AsyncGenerator<HoldingChange[]> {
  const pace = newPace();
  const changes = changesOf(past, query.filter, pace);
  let batch: HoldingChange[] = [];
  for (const [, moment] of momentsIn([...past.moments], limits, query)) {
    for (const change of (await changes.list(moment)).from(0)) {
      if (batch.push(change) < BATCH) continue;
      yield batch;
      batch = [];
    }
    if (pace.isDue()) await pace.pause();
  }
  yield batch;
}

/** Counts all the changes of a period, and makes only those of the page. */
export async function pageOfChanges(
  past: Past,
  limits: Limits,
  query: ChangeQuery,
  { offset, limit }: { offset: number; limit: number },
): Promise<Found<HoldingChange>> {
  const pace = newPace();
  const changes = changesOf(past, query.filter, pace);
  const counts = countsFor(past, query.filter);
  const items: HoldingChange[] = [];
  let total = 0;
  for (const [place, moment] of momentsIn([...past.moments], limits, query)) {
    let count = counts.moments[place] === moment ? counts.totals[place] : undefined;
    if (count === undefined) {
      count = await changes.count(moment);
      counts.moments[place] = moment;
      counts.totals[place] = count;
      if (pace.isDue()) await pace.pause();
    }
    if (count > 0 && items.length < limit && total + count > offset) {
      for (const change of (await changes.list(moment)).from(Math.max(0, offset - total))) {
        if (items.push(change) === limit) break;
      }
    }
    total += count;
  }
  return { items, total };
}

/** Gives each change the event that caused it, in the feed's words. */
export async function withCauses(
  { read }: Reading,
  changes: HoldingChange[],
): Promise<AccessChange[]> {
  const causeOf = ({ moment }: HoldingChange): string => moment.fact.position;
  const records = await read((models) => models.get(feed, [...new Set(changes.map(causeOf))]));
  const causes = new Map(records.map((record) => [record.id, record]));
  return changes.map((change) => {
    const cause = causes.get(causeOf(change));
    if (!cause) throw new Error(`The feed lacks the event at ${causeOf(change)}`);
    const { eventId: id, type, at, actor, summary, reason } = cause;
    return changeRowOf(change, { id, type, at, actor, summary, reason });
  });
}
