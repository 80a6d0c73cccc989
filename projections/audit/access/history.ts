import { type EventLog, START } from '../../../adapters/event-log/port.ts';
import type { Condition } from '../../../adapters/read-store/port.ts';
import { countedAt } from '../../../core/clock/corrections.ts';
import { STEADY } from '../../../core/clock/history.ts';
import { inTurns } from '../../../core/runtime/turns.ts';
import { clockHistory } from '../../clock.ts';
import type { Stored } from '../../engine/projection.ts';
import { everyRecord, type Reading } from '../reading.ts';
import { accessFacts, type Fact } from './facts.ts';
import { addFact, emptyPast, type Past } from './past.ts';

type Follower = (reading: Reading) => Promise<Past>;

const followers = new WeakMap<EventLog, Follower>();

/** Facts with the same key come from one stream. */
function streamOf(fact: Fact): string {
  if (fact.about === 'resource') return fact.resourceId;
  return fact.about === 'destination' ? fact.destinationId : '';
}

function followHistory(): Follower {
  const inTurn = inTurns();
  /** The time of the last fact of each stream: a resource's, a destination's, or `access`. */
  const lastTimes = new Map<string, string>();
  let past = emptyPast();
  let clock = STEADY;
  let loaded = START;

  function atCountedTime(fact: Stored<Fact>): Stored<Fact> {
    const stream = streamOf(fact);
    const [counted, last = counted] = [countedAt(clock.corrections, fact), lastTimes.get(stream)];
    const at = counted > last ? counted : last;
    lastTimes.set(stream, at);
    return at === fact.at ? fact : { ...fact, at };
  }

  async function catchUp(reading: Reading): Promise<Past> {
    if (loaded >= reading.end) return past;
    const { revision } = clock;
    clock = await reading.read(clockHistory);
    if (clock.revision !== revision) {
      past = emptyPast();
      lastTimes.clear();
      loaded = START;
    }
    const where: Condition[] = [
      { op: 'gt', field: 'id', value: loaded },
      { op: 'lte', field: 'id', value: reading.end },
    ];
    const sort = { field: 'id', direction: 'asc' } as const;
    for await (const facts of everyRecord(reading, accessFacts, { where, sort })) {
      for (const fact of facts) addFact(past, atCountedTime(fact));
      loaded = facts.at(-1)?.id ?? loaded;
    }
    loaded = reading.end;
    return past;
  }

  return (reading) => inTurn('history', () => catchUp(reading));
}

/**
 * A log's history of access, which is kept in memory from the first question on. Facts never
 * change, so each later question reads only those that are new, unless the clock has been found
 * wrong since.
 */
export function historyFor({ log }: { log: EventLog }, reading: Reading): Promise<Past> {
  const follower = followers.get(log) ?? followHistory();
  followers.set(log, follower);
  return follower(reading);
}
