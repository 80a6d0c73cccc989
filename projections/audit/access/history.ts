import { type EventLog, START } from '../../../adapters/event-log/port.ts';
import type { Condition } from '../../../adapters/read-store/port.ts';
import { inTurns } from '../../../core/runtime/turns.ts';
import { everyRecord, type Reading } from '../reading.ts';
import { accessFacts } from './facts.ts';
import { emptyIntervals, type Intervals, updateIntervals } from './intervals.ts';
import { addFact, emptyPast, type Past } from './past.ts';

export interface AccessHistory {
  past: Past;
  intervals: Intervals;
}

type Follower = (reading: Reading) => Promise<AccessHistory>;

const followers = new WeakMap<EventLog, Follower>();

function followHistory(): Follower {
  const history = { past: emptyPast(), intervals: emptyIntervals() };
  const inTurn = inTurns();
  let loaded = START;

  async function catchUp(reading: Reading): Promise<AccessHistory> {
    if (loaded >= reading.end) return history;
    const where: Condition[] = [
      { op: 'gt', field: 'id', value: loaded },
      { op: 'lte', field: 'id', value: reading.end },
    ];
    const sort = { field: 'id', direction: 'asc' } as const;
    for await (const facts of everyRecord(reading, accessFacts, { where, sort })) {
      const moments = facts.map((fact) => addFact(history.past, fact));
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
 * change, so each later question reads only those that are new.
 */
export function historyFor({ log }: { log: EventLog }, reading: Reading): Promise<AccessHistory> {
  const follower = followers.get(log) ?? followHistory();
  followers.set(log, follower);
  return follower(reading);
}
