import type { Core } from '../core.ts';
import { holding } from './holding.ts';

const LEASE_MS = 6000;

/**
 * Does work that one process at a time should do, if no other is at it. The signal aborts when the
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
