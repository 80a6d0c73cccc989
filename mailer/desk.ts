import pLimit from 'p-limit';
import { Unavailable } from '../contracts/errors.ts';
import type { Core } from '../core/core.ts';

/** Several times the queries that may run at once, so that mail is made and sent beside them. */
const IN_HAND_PER_QUERY = 4;
const SHORTEST_WAIT_MS = 2000;
const AFTER_FAULT_MS = 60_000;

/**
 * Keeps each delivery that it is given until `attend` is done with it, with a bounded number in
 * hand. One that waits for its retry holds only a timer.
 */
export function openDesk(
  { tasks, logger, config }: Pick<Core, 'tasks' | 'logger' | 'config'>,
  attend: (id: string) => Promise<string | null>,
): (id: string) => void {
  const inHand = pLimit(IN_HAND_PER_QUERY * config.limits.maxConcurrentQueries);
  const known = new Set<string>();

  /** Gives how long to wait before the next look. */
  async function look(deliveryId: string): Promise<number | null> {
    if (tasks.stopping.aborted) return null;
    try {
      const next = await attend(deliveryId);
      return next === null ? null : Date.parse(next) - Date.now();
    } catch (err) {
      // The sweep logs an outage once, for all deliveries.
      if (err instanceof Unavailable) return 0;
      logger.error({ err, deliveryId }, 'Handling a delivery failed');
      return AFTER_FAULT_MS;
    }
  }

  function take(id: string): void {
    tasks.run('Handling a delivery', async () => {
      const waitMs = await inHand(look, id);
      if (waitMs === null) known.delete(id);
      else setTimeout(take, Math.max(waitMs + 1, SHORTEST_WAIT_MS), id).unref();
    });
  }

  return (id) => {
    if (known.has(id)) return;
    known.add(id);
    take(id);
  };
}
