import type { StateStore } from '../../adapters/state-store/port.ts';
import { pause } from './tasks.ts';

export interface Hold {
  name: string;
  holder: string;
  ms: number;
  /** Called for each renewal that fails: another may have the lease by now. */
  onDoubt?(): void;
}

/** Renews a lease that has been acquired while `work` runs, and then releases it. */
export async function holding<T>(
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
