import pLimit, { type LimitFunction } from 'p-limit';
import { Unavailable } from '../contracts/errors.ts';
import { CLOCK } from '../contracts/limits.ts';
import type { Core } from '../core/core.ts';
import { LONGEST_WAIT_MS } from '../domain/retries.ts';

export interface NextLook {
  at: string;
  /** It only waits for its condition, so news of it is looked into at once. */
  mayWake?: boolean;
}

export interface Handling {
  /** The queue in which the delivery waits for its turn. `null` if it needs nothing more. */
  queueOf(id: string): Promise<string | null>;
  /** Does what the delivery needs now, and gives when to look at it again. `null` is never. */
  handle(id: string, leaveQueue: () => void): Promise<NextLook | null>;
}

/** A queue handles several deliveries for each query slot, so that mail is sent while queries run. */
const HANDLED_PER_QUERY = 4;
const SORTED_AT_ONCE = 16;
const TICK_MS = 1000;
const SHORTEST_WAIT_MS = 2000;
const LONGEST_FAULT_WAIT_MS = 60_000;

/**
 * The deliveries that this mailer knows of. It gives the function that adds one, and keeps each until
 * `handle` is done with it. A queue that is full holds up no other.
 */
export function openBacklog(
  { tasks, logger, config, clock }: Pick<Core, 'tasks' | 'logger' | 'config' | 'clock'>,
  { queueOf, handle }: Handling,
): (id: string) => void {
  const queues = new Map<string, LimitFunction>();
  const sorting = pLimit(SORTED_AT_ONCE);
  const known = new Set<string>();
  /** Those to look at later: at which uptime, and how often in a row their handling has failed. */
  const postponed = new Map<string, { until: number; faults: number; mayWake?: boolean }>();

  async function handleInTurn(id: string): Promise<NextLook | null> {
    const name = await sorting(() => (tasks.stopping.aborted ? null : queueOf(id)));
    if (name === null) return null;
    const queue =
      queues.get(name) ?? pLimit(HANDLED_PER_QUERY * config.limits.maxConcurrentQueries);
    queues.set(name, queue);
    const leaveQueue = await new Promise<() => void>(
      (enter) => void queue(() => new Promise<void>(enter)),
    );
    try {
      return tasks.stopping.aborted ? null : await handle(id, leaveQueue);
    } finally {
      leaveQueue();
    }
  }

  function postpone(id: string, ms: number, faults: number, mayWake?: boolean): void {
    // No retry waits this long, so the clock has gone back since its time was set.
    const wait = ms > LONGEST_WAIT_MS + CLOCK.toleranceMs ? 0 : ms;
    postponed.set(id, {
      until: clock.uptime() + Math.max(wait, SHORTEST_WAIT_MS),
      faults,
      mayWake,
    });
  }

  function take(id: string, faults: number): void {
    tasks.run('Handling a delivery', async () => {
      try {
        const next = await handleInTurn(id);
        if (next === null) known.delete(id);
        else postpone(id, Date.parse(next.at) - clock.now() + 1, 0, next.mayWake);
      } catch (err) {
        // The sweep logs an outage once, for all deliveries.
        if (err instanceof Unavailable) return postpone(id, 0, faults);
        logger.error({ err, deliveryId: id }, 'Handling a delivery failed');
        postpone(id, Math.min(SHORTEST_WAIT_MS * 2 ** faults, LONGEST_FAULT_WAIT_MS), faults + 1);
      }
    });
  }

  function takePostponed(): void {
    const uptime = clock.uptime();
    for (const [id, { until, faults }] of postponed) {
      if (until > uptime) continue;
      postponed.delete(id);
      take(id, faults);
    }
  }

  const ticking = setInterval(takePostponed, TICK_MS).unref();
  tasks.stopping.addEventListener('abort', () => clearInterval(ticking));

  return (id) => {
    if (postponed.get(id)?.mayWake) postponed.delete(id);
    else if (known.has(id)) return;
    known.add(id);
    take(id, 0);
  };
}
