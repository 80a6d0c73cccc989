import pLimit from 'p-limit';
import { Unavailable } from '../contracts/errors.ts';
import { CLOCK } from '../contracts/limits.ts';
import type { Core } from '../core/core.ts';
import { LONGEST_WAIT_MS } from '../core/deliveries/back-off.ts';
import { inLanes } from '../core/runtime/lanes.ts';

export interface Handling {
  /** `null` if the delivery needs nothing more. */
  laneOf(id: string): Promise<string | null>;
  /** Gives when to look again. `null` is never. */
  attend(id: string): Promise<string | null>;
}

/** Several times the queries that may run at once, so that mail is made and sent beside them. */
const IN_HAND_PER_QUERY = 4;
const SORTED_AT_ONCE = 16;
const SHORTEST_WAIT_MS = 2000;
const LONGEST_FAULT_WAIT_MS = 60_000;

/**
 * Keeps each delivery that it is given until `attend` is done with it, with a bounded number in
 * hand in each lane. One that waits for its retry holds only a timer.
 */
export function openDesk(
  { tasks, logger, config, clock }: Pick<Core, 'tasks' | 'logger' | 'config' | 'clock'>,
  { laneOf, attend }: Handling,
): (id: string) => void {
  const inLane = inLanes(IN_HAND_PER_QUERY * config.limits.maxConcurrentQueries);
  const sorting = pLimit(SORTED_AT_ONCE);
  const known = new Set<string>();

  async function look(id: string): Promise<string | null> {
    const lane = await sorting(() => (tasks.stopping.aborted ? null : laneOf(id)));
    if (lane === null) return null;
    return inLane(lane, async () => (tasks.stopping.aborted ? null : attend(id)));
  }

  function takeIn(ms: number, id: string, faults: number): void {
    // The clock may have gone back since the time to wait for was set.
    const wait = ms > LONGEST_WAIT_MS + CLOCK.toleranceMs ? 0 : ms;
    setTimeout(take, Math.max(wait, SHORTEST_WAIT_MS), id, faults).unref();
  }

  function take(id: string, faults = 0): void {
    tasks.run('Handling a delivery', async () => {
      try {
        const next = await look(id);
        if (next === null) known.delete(id);
        else takeIn(Date.parse(next) - clock.now() + 1, id, 0);
      } catch (err) {
        // The sweep logs an outage once, for all deliveries.
        if (err instanceof Unavailable) return takeIn(0, id, faults);
        logger.error({ err, deliveryId: id }, 'Handling a delivery failed');
        takeIn(Math.min(SHORTEST_WAIT_MS * 2 ** faults, LONGEST_FAULT_WAIT_MS), id, faults + 1);
      }
    });
  }

  return (id) => {
    if (known.has(id)) return;
    known.add(id);
    take(id);
  };
}
