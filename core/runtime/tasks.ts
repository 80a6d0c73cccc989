import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { messageOf, Refusal, Unavailable } from '../../contracts/errors.ts';

/** The work that a process does between requests, and its orderly end. */
export interface Tasks {
  /** Tells this process from every other, past or present. It holds leases under this name. */
  processId: string;
  /** Aborts when the process is asked to stop: take no new work, and finish what is in hand. */
  stopping: AbortSignal;
  /** Aborts when the time to finish is up: cut short what is left, and record that. */
  overdue: AbortSignal;
  /** Runs work that nobody awaits. A failure is logged, and a stop waits for it. */
  run(name: string, work: () => Promise<unknown>): void;
  /** Runs work now, and again `ms` after each end or failure, until the process stops. */
  repeat(name: string, ms: number, work: () => Promise<unknown>): void;
  stop(graceMs: number): Promise<void>;
}

const WIND_UP_MS = 3000;

/** Waits `ms`, or less if `signal` aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => {});
}

export function createTasks(logger: Logger, processId: string = randomUUID()): Tasks {
  const stopping = new AbortController();
  const overdue = new AbortController();
  setMaxListeners(0, stopping.signal, overdue.signal);
  const running = new Set<Promise<unknown>>();

  function run(name: string, work: () => Promise<unknown>): void {
    const task = Promise.resolve()
      .then(work)
      .catch((err: unknown) => logger.error({ err }, `${name} failed`))
      .finally(() => running.delete(task));
    running.add(task);
  }

  function repeat(name: string, ms: number, work: () => Promise<unknown>): void {
    run(name, async () => {
      // An outage is logged when it starts and when it ends, not on every try.
      let failure: string | null = null;
      while (!stopping.signal.aborted) {
        try {
          await work();
          if (failure) logger.info(`${name} works again`);
          failure = null;
        } catch (err) {
          if (failure !== messageOf(err)) logger.error({ err }, `${name} failed`);
          failure = messageOf(err);
        }
        await pause(ms, stopping.signal);
      }
    });
  }

  async function drain(ms: number): Promise<void> {
    const drained = new AbortController();
    const all = async (): Promise<void> => {
      while (running.size > 0) await Promise.all(running);
      drained.abort();
    };
    await Promise.race([all(), pause(ms, drained.signal)]);
  }

  return {
    processId,
    stopping: stopping.signal,
    overdue: overdue.signal,
    run,
    repeat,
    async stop(graceMs) {
      stopping.abort();
      await drain(graceMs);
      overdue.abort();
      await drain(WIND_UP_MS);
    },
  };
}

const RETRY_MS = 1000;

/** Tries a write again while a store is away or its disk is full, until the process must end. */
export async function persistently<T>({ overdue }: Tasks, write: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await write();
    } catch (error) {
      const mayPass =
        error instanceof Unavailable || (error instanceof Refusal && error.status === 507);
      if (!mayPass || overdue.aborted) throw error;
      await pause(RETRY_MS, overdue);
    }
  }
}
