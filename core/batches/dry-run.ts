import { conflict } from '../../contracts/errors.ts';
import { started } from '../../domain/batches.ts';
import { LoadError } from '../../warehouse/errors.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { confirmationOf } from './confirm.ts';
import type { BatchReport } from './find.ts';
import { type BatchRequest, planOf, sha256Of } from './plan.ts';
import { resultsIn } from './read-results.ts';
import { beforeAnyBatch } from './worker/errors.ts';
import { withWorker } from './worker/pool.ts';

/** Does all that a load does, the database's constraints included, and keeps nothing. */
export async function dryRun(core: Core, request: BatchRequest): Promise<BatchReport> {
  const { file, cause, options, warnings = [] } = request;
  const plan = await planOf(core, { ...request, options: { ...options, dryRun: true } });
  const start = { ...plan.start, fileId: '', sha256: sha256Of(file.bytes) };
  const batch = started(start, { actor: cause.actor, at: isoNow(core.clock) });

  return withWorker(core, file.bytes.length, async (ask): Promise<BatchReport> => {
    const read = await ask('read', plan.read);
    await request.authoriseAgain?.();
    const staged = await ask('stage', plan.stage).catch((error: unknown) => {
      throw error instanceof LoadError ? conflict('load_refused', error.message) : error;
    });
    const findings = {
      target: plan.target,
      detected: read.detected,
      warnings: [...warnings, ...read.warnings],
      error: null,
    };
    return {
      batch: { ...batch, ...staged.counts, status: 'dry_run', finishedAt: isoNow(core.clock) },
      results: resultsIn(await ask('endDryRun', findings)),
      confirm: confirmationOf(core.keys, plan, staged),
    };
  }).catch(beforeAnyBatch);
}
