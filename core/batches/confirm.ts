import { batchMessages } from '../../contracts/batches.ts';
import { CHANGED_SINCE_CHECK, conflict } from '../../contracts/errors.ts';
import type { Keys } from '../keys.ts';
import { type Plan, sha256Of } from './plan.ts';
import type { Staged } from './worker/batch-steps.ts';

/** Covers the file, how it is read, the configuration, and the table's place and columns. */
function signPlan(keys: Keys, { start, read, stage, target }: Plan): string {
  const facts = [start.uploadId, start.uploadVersion, read.options, stage.warehouse, target];
  return keys.sign('confirm', sha256Of(read.bytes), JSON.stringify(facts));
}

/**
 * What a dry run answers as `confirm`. Both halves are keyed, so that nobody can test guesses at the
 * stored rows against it.
 */
export function confirmationOf(keys: Keys, plan: Plan, { fingerprint }: Staged): string {
  if (fingerprint === undefined) throw new Error('The rows to be changed were not read');
  const planned = signPlan(keys, plan);
  return `${planned}.${keys.sign('confirm', planned, fingerprint)}`;
}

export function requireSamePlan(keys: Keys, plan: Plan, confirm: string): void {
  if (!confirm.startsWith(`${signPlan(keys, plan)}.`))
    throw conflict(CHANGED_SINCE_CHECK, batchMessages.planChanged);
}

export function requireSameRows(keys: Keys, plan: Plan, staged: Staged, confirm: string): void {
  if (confirm !== confirmationOf(keys, plan, staged))
    throw conflict(CHANGED_SINCE_CHECK, batchMessages.rowsChanged);
}
