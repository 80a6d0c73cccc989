// A delivery's queries run once.
import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import { deliveryMessages } from '../contracts/deliveries.ts';
import type { StoredResult } from '../contracts/executions.ts';
import { isSplit } from '../contracts/reports.ts';
import type { Core } from '../core/core.ts';
import { type Asked, partsOf } from '../core/runs/document.ts';
import { deleteResult } from '../core/runs/results.ts';
import { runReport } from '../core/runs/run-report.ts';
import { confirmationOf } from '../core/splits/list.ts';
import { planSplit } from '../core/splits/plan.ts';
import type { Split } from '../core/splits/shares.ts';
import { askerOf } from '../domain/delivery-state.ts';
import { type Job, newFileId } from './job.ts';
import { Halt } from './trouble.ts';

export interface Stored {
  result: StoredResult;
  definition: AutoMailDefinition;
}

export function askedOf(job: Job, definition: AutoMailDefinition): Asked {
  const { startDate, endDate, parameters } = job.delivery();
  return { definition, period: { startDate, endDate }, parameters };
}

export function splitOf(
  core: Core,
  { result, definition }: Stored,
  listed = definition.mailTo,
): Promise<Split> {
  return planSplit(partsOf(core, definition, result), definition, {
    ...core.config.limits,
    listed,
  });
}

async function confirmedSplit(core: Core, job: Job, stored: Stored): Promise<Split> {
  const split = await splitOf(core, stored);
  const confirm = job.delivery().fromData?.confirm;
  if (confirm === undefined || confirm === confirmationOf(core.keys, split)) return split;
  throw new Halt(deliveryMessages.dataChanged);
}

/** Records their result for this attempt and every later one, and gives its split, if it has one. */
export async function storeRows(
  core: Core,
  job: Job,
  definition: AutoMailDefinition,
): Promise<Split | null> {
  const { claimId, signal } = job;
  const result = await runReport(core, {
    ...askedOf(job, definition),
    fileId: newFileId('rows'),
    userId: askerOf(job.delivery()),
    signal,
  });
  const discard = async (error: unknown): Promise<never> => {
    await deleteResult(core, result);
    throw error;
  };
  const split = isSplit(definition)
    ? await confirmedSplit(core, job, { result, definition }).catch(discard)
    : null;
  await job.execute({
    type: 'StoreResult',
    claimId,
    rows: { result, unmatchedRows: split?.unmatchedRows ?? null },
  });
  return split;
}
