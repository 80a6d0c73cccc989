import { randomUUID } from 'node:crypto';
import { conflict } from '../../contracts/errors.ts';
import type { Core } from '../core.ts';
import { underLease } from '../runtime/leases.ts';
import { pause } from '../runtime/tasks.ts';

export const UPKEEP_LEASE = 'upkeep';
const RETRY_MS = 200;
const PATIENCE_MS = 10 * 60 * 1000;

/** Backups and deletions of files take turns, across every server and command line. */
export async function inUpkeepTurn<T>(
  core: Pick<Core, 'state' | 'tasks' | 'config'>,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const { stopping } = core.tasks;
  const deadline = performance.now() + PATIENCE_MS;
  const turn: { outcome?: Promise<T> } = {};
  while (!stopping.aborted && performance.now() < deadline) {
    await underLease(core, UPKEEP_LEASE, (signal) => (turn.outcome = work(signal)), randomUUID());
    if (turn.outcome) return turn.outcome;
    await pause(RETRY_MS, stopping);
  }
  throw conflict('busy', 'Another backup or cleanup is still running. Please try again later.');
}
