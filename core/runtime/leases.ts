import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StateStore } from '../../adapters/state-store/port.ts';
import type { Core } from '../core.ts';
import { pause } from './tasks.ts';

interface Hold {
  name: string;
  holder: string;
  ms: number;
  /** Called for each renewal that fails: another may have the lease by now. */
  onDoubt?(): void;
}

/** Renews a lease that has been acquired while `work` runs, and then releases it. */
async function holding<T>(
  state: StateStore,
  { name, holder, ms, onDoubt }: Hold,
  work: () => Promise<T>,
): Promise<T> {
  const done = new AbortController();

  async function renew(): Promise<void> {
    for (;;) {
      await pause(ms / 3, done.signal);
      if (done.signal.aborted) return;
      if (!(await state.acquireLease(name, holder, ms).catch(() => false))) onDoubt?.();
    }
  }

  const renewing = renew();
  try {
    return await work();
  } finally {
    done.abort();
    await renewing;
    // If the store is away, the lease runs out by itself.
    await state.releaseLease(name, holder).catch(() => {});
  }
}

const LEASE_MS = 6000;

/**
 * Does the work unless another process holds the lease, in which case it is skipped. The signal aborts when the
 * lease is lost or the process stops. A stalled holder learns of the loss late, so the work must
 * also be safe to do twice.
 */
export async function underLease(
  { state, tasks, config }: Pick<Core, 'state' | 'tasks' | 'config'>,
  name: string,
  work: (signal: AbortSignal) => Promise<unknown>,
  // A sole server keeps one name, so that after a crash it need not wait for its own old lease.
  holder = config.soleServer ? 'sole-server' : tasks.processId,
): Promise<void> {
  if (!(await state.acquireLease(name, holder, LEASE_MS))) return;

  const held = new AbortController();
  const end = (): void => held.abort();
  tasks.stopping.addEventListener('abort', end);
  if (tasks.stopping.aborted) end();
  try {
    await holding(state, { name, holder, ms: LEASE_MS, onDoubt: end }, () => work(held.signal));
  } finally {
    end();
    tasks.stopping.removeEventListener('abort', end);
  }
}

type Locker = Pick<Core, 'state' | 'tasks' | 'config'>;

const LOCK_MS = 10_000;
const RETRY_MS = 50;

/** A lock across all processes: waits until nobody else holds this name, and then does the work. */
export async function underLock<T>(core: Locker, name: string, work: () => Promise<T>): Promise<T> {
  const { state, tasks } = core;
  const holder = `${tasks.processId}/${randomUUID()}`;
  while (!(await state.acquireLease(name, holder, LOCK_MS))) {
    if (await isLocked(core, name)) await sleep(RETRY_MS);
  }
  return holding(state, { name, holder, ms: LOCK_MS }, work);
}

/** Whether a live process holds the lock. A sole server frees one that it held before a restart. */
export async function isLocked({ state, tasks, config }: Locker, name: string): Promise<boolean> {
  const holder = await state.leaseHolder(name);
  if (holder === null) return false;
  if (!config.soleServer || holder.startsWith(tasks.processId)) return true;
  await state.releaseLease(name, holder);
  return false;
}
