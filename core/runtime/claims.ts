import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Core } from '../core.ts';
import { holding } from './holding.ts';

type Claimant = Pick<Core, 'state' | 'tasks' | 'config'>;

const CLAIM_MS = 10_000;
const RETRY_MS = 50;

/** Does work that nobody else, in any process, is at under this name. Waits for whoever is. */
export async function claiming<T>(
  core: Claimant,
  name: string,
  work: () => Promise<T>,
): Promise<T> {
  const { state, tasks } = core;
  const holder = `${tasks.processId}/${randomUUID()}`;
  while (!(await state.acquireLease(name, holder, CLAIM_MS))) {
    if (await isClaimed(core, name)) await sleep(RETRY_MS);
  }
  return holding(state, { name, holder, ms: CLAIM_MS }, work);
}

/** Whether a live process is at that work. A sole server frees what its former self left claimed. */
export async function isClaimed(
  { state, tasks, config }: Claimant,
  name: string,
): Promise<boolean> {
  const holder = await state.leaseHolder(name);
  if (holder === null) return false;
  if (!config.soleServer || holder.startsWith(tasks.processId)) return true;
  await state.releaseLease(name, holder);
  return false;
}
