import { type EventLog, START } from '../../../adapters/event-log/port.ts';
import type { Condition } from '../../../adapters/read-store/port.ts';
import { countedAt } from '../../../core/clock/corrections.ts';
import { STEADY } from '../../../core/clock/history.ts';
import { inTurns } from '../../../core/runtime/turns.ts';
import { clockHistory } from '../../clock.ts';
import type { Stored } from '../../engine/projection.ts';
import { everyRecord, type Reading } from '../reading.ts';
import { accessFacts, type Fact } from './facts.ts';
import { emptyIntervals, type Intervals, updateIntervals } from './intervals.ts';
import { addFact, emptyPast, type Past } from './past.ts';
import type { Timeline } from './timeline.ts';

export interface AccessHistory {
  past: Past;
  intervals: Intervals;
}

type Follower = (reading: Reading) => Promise<AccessHistory>;

const followers = new WeakMap<EventLog, Follower>();

function followHistory(): Follower {
  const inTurn = inTurns();
  /** The time of the last fact of each stream: a resource's, or that of accounts and grants. */
  const lastTimes = new Map<string, string>();
  let history = { past: emptyPast(), intervals: emptyIntervals() };
  let clock = STEADY;
  let loaded = START;

  function atCountedTime(fact: Stored<Fact>): Stored<Fact> {
    const stream = fact.about === 'resource' ? fact.resourceId : '';
    const [counted, last = counted] = [countedAt(clock.corrections, fact), lastTimes.get(stream)];
    const at = counted > last ? counted : last;
    lastTimes.set(stream, at);
    return at === fact.at ? fact : { ...fact, at };
  }

  async function catchUp(reading: Reading): Promise<AccessHistory> {
    if (loaded >= reading.end) return history;
    const { revision } = clock;
    clock = await reading.read(clockHistory);
    if (clock.revision !== revision) {
      history = { past: emptyPast(), intervals: emptyIntervals() };
      lastTimes.clear();
      loaded = START;
    }
    const where: Condition[] = [
      { op: 'gt', field: 'id', value: loaded },
      { op: 'lte', field: 'id', value: reading.end },
    ];
    const sort = { field: 'id', direction: 'asc' } as const;
    for await (const facts of everyRecord(reading, accessFacts, { where, sort })) {
      const moments = facts.map((fact) => addFact(history.past, atCountedTime(fact)));
      updateIntervals(history.intervals, history.past, moments);
      loaded = facts.at(-1)?.id ?? loaded;
    }
    loaded = reading.end;
    return history;
  }

  return (reading) => inTurn('history', () => catchUp(reading));
}

/**
 * A log's history of access, which is kept in memory from the first question on. Facts never
 * change, so each later question reads only those that are new, unless the clock has been found
 * wrong since.
 */
export function historyFor({ log }: { log: EventLog }, reading: Reading): Promise<AccessHistory> {
  const follower = followers.get(log) ?? followHistory();
  followers.set(log, follower);
  return follower(reading);
}

const EPOCH = new Date(0).toISOString();

function lastStates<T>(timelines: Map<string, Timeline<T>>): Map<string, Timeline<T>> {
  const last = (timeline: Timeline<T>): Timeline<T> =>
    timeline.slice(-1).map((step) => ({ ...step, at: EPOCH }));
  return new Map([...timelines].map(([id, timeline]) => [id, last(timeline)]));
}

/** A history in which everything has always been as it is at the end of the log. */
function flattened({ past }: AccessHistory): AccessHistory {
  const flat: Past = {
    ...past,
    accounts: lastStates(past.accounts),
    resources: lastStates(past.resources),
    grants: new Map([...past.grants].map(([userId, held]) => [userId, lastStates(held)])),
  };
  const intervals = emptyIntervals();
  updateIntervals(intervals, flat, past.moments);
  return { past: flat, intervals };
}

/**
 * What to ask, and for which instant, to get the answer of the live check: every event counts,
 * even one that is dated after `now`, and grants expire by `now`.
 */
export function presentOf(
  history: AccessHistory,
  now: string,
): { history: AccessHistory; at: string } {
  const { latest, moments } = history.past;
  if (latest <= now) return { history, at: now };
  const expiresBetween = moments.some(({ expiryOf, at }) => expiryOf && at > now && at <= latest);
  return expiresBetween ? { history: flattened(history), at: now } : { history, at: latest };
}
