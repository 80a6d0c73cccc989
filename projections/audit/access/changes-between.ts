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

/** Moments are counted in stretches of this many, so that a long period is quickly added up. */
const STRETCH = 256;

/**
 * How many changes that pass one filter were made, by a place in time. Moments are only added, so
 * while one keeps its place the same ones come before it, and the counts up to it hold.
 */
interface Counted {
  /** The moments that were at the places. */
  moments: Moment[];
  totals: number[];
}

interface Counts {
  ofMoments: Counted;
  /** Under the last moment of each. */
  ofStretches: Counted;
}

const FILTERS_KEPT = 8;
const kept = new WeakMap<Past, LRUCache<string, Counts>>();

function countsFor(past: Past, filter: ChangeFilter): Counts {
  const byFilter = kept.get(past) ?? new LRUCache({ max: FILTERS_KEPT });
  kept.set(past, byFilter);
  const key = JSON.stringify(filter);
  const counts = byFilter.get(key) ?? {
    ofMoments: { moments: [], totals: [] },
    ofStretches: { moments: [], totals: [] },
  };
  byFilter.set(key, counts);
  return counts;
}

function recall({ moments, totals }: Counted, place: number, moment: Moment): number | undefined {
  return moments[place] === moment ? totals[place] : undefined;
}

function remember(
  { moments, totals }: Counted,
  place: number,
  moment: Moment,
  total: number,
): void {
  moments[place] = moment;
  totals[place] = total;
}

/** The whole numbers from `first` up to, and not including, `beyond`. */
function* numbers(first: number, beyond: number, downwards: boolean): Generator<number> {
  for (let step = 0; step < beyond - first; step++)
    yield downwards ? beyond - 1 - step : first + step;
}

/** The places of a period's first moment, and of the one after its last. */
function placesOf(moments: Moment[], { from = '', to }: ChangeQuery): [number, number] {
  const first = countWhile(moments, ({ at }) => at < from);
  return [first, to ? countWhile(moments, ({ at }) => at <= to) : moments.length];
}

/** An expiry that is still to come is not yet a change. */
function hasHappened({ at, isExpiry, fact }: Moment, limits: Limits): boolean {
  return fact.position <= limits.end && !(isExpiry && at > limits.at);
}

/** The changes from one instant to another, both included, in batches with pauses between. */
export async function* changesBetween(
  past: Past,
  limits: Limits,
  query: ChangeQuery,
): AsyncGenerator<HoldingChange[]> {
  const pace = newPace();
  const changes = changesOf(past, query.filter, pace);
  const moments = past.moments.slice(...placesOf(past.moments, query));
  let batch: HoldingChange[] = [];
  for (const moment of query.newestFirst ? moments.reverse() : moments) {
    if (!hasHappened(moment, limits)) continue;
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
  const { ofMoments, ofStretches } = countsFor(past, query.filter);
  const moments = past.moments.slice();
  const isUpToDate = past.end <= limits.end;
  const [first, beyond] = placesOf(moments, query);
  const items: HoldingChange[] = [];
  let total = 0;
  const isOnPage = (count: number): boolean =>
    count > 0 && items.length < limit && total + count > offset;

  async function addMoment(place: number): Promise<void> {
    const moment = moments[place] as Moment;
    if (!hasHappened(moment, limits)) return;
    const count = recall(ofMoments, place, moment) ?? (await changes.count(moment));
    remember(ofMoments, place, moment, count);
    if (isOnPage(count)) {
      for (const change of (await changes.list(moment)).from(Math.max(0, offset - total))) {
        if (items.push(change) === limit) break;
      }
    }
    total += count;
    if (pace.isDue()) await pace.pause();
  }

  for (const stretch of numbers(
    Math.floor(first / STRETCH),
    Math.ceil(beyond / STRETCH),
    query.newestFirst,
  )) {
    const start = Math.max(first, stretch * STRETCH);
    const stop = Math.min(beyond, (stretch + 1) * STRETCH);
    const last = moments[stop - 1] as Moment;
    const countsWhole = stop - start === STRETCH && isUpToDate && last.at <= limits.at;
    const known = countsWhole ? recall(ofStretches, stretch, last) : undefined;
    if (known !== undefined && !isOnPage(known)) {
      total += known;
      continue;
    }
    const earlier = total;
    for (const place of numbers(start, stop, query.newestFirst)) await addMoment(place);
    if (countsWhole) remember(ofStretches, stretch, last, total - earlier);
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
