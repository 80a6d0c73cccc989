import { randomUUID } from 'node:crypto';
import type { BatchCounts } from '../../contracts/batches.ts';
import { messageOf } from '../../contracts/errors.ts';
import {
  type Batch,
  type BatchCommand,
  batchDecider,
  batchStream,
  type Finish,
  NO_COUNTS,
} from '../../domain/batches.ts';
import { LoadError } from '../../warehouse/errors.ts';
import type { Core } from '../core.ts';
import { type Cause, causedBy } from '../journal/cause.ts';
import { isLocked } from '../runtime/leases.ts';
import { persistently } from '../runtime/tasks.ts';
import { findBatch } from './find.ts';
import type { Findings } from './results-file.ts';
import {
  type PendingFile,
  resultsWithoutRows,
  type TakenResults,
  takeResults,
} from './take-results.ts';
import type { Staged } from './worker/batch-steps.ts';
import { WorkerLost } from './worker/errors.ts';
import type { Ask } from './worker/pool.ts';

/** How a load ended. */
export type Outcome = (
  (Omit<Finish, 'resultsFileId'> & { results: TakenResults }) | { status: 'interrupted' }
) & { lostWorker?: boolean };

function rejectedCounts({ total, failed }: BatchCounts): BatchCounts {
  return { ...NO_COUNTS, total, failed };
}

/** Someone who was told that a batch was cut off may already have sent its file again. */
async function confirmRunning(core: Core, id: string): Promise<void> {
  if ((await findBatch(core, id))?.status !== 'running')
    throw new LoadError('The server stalled during the load. Please upload the file again.');
}

/** Commits the rows that the worker stages. It never throws: every end is an outcome to record. */
export async function storeRows(
  core: Core,
  ask: Ask,
  batchId: string,
  staging: Promise<Staged>,
  findings: Findings,
): Promise<Outcome> {
  let isCommitting = false;
  try {
    const { counts, canCommit } = await staging;
    if (canCommit) {
      await confirmRunning(core, batchId);
      isCommitting = true;
      await ask('commit');
    }
    const results = await takeResults(core, ask, findings);
    if (!canCommit) return { status: 'rejected', counts: rejectedCounts(counts), results };
    return { status: counts.failed > 0 ? 'completed_with_errors' : 'completed', counts, results };
  } catch (err) {
    // The database's words can quote data, so they go to the results and not to the server's log.
    const isRefused = err instanceof LoadError;
    if (!isRefused) core.logger.error({ err, batchId }, 'A load was cut off');
    const lostWorker = err instanceof WorkerLost;
    const mayHaveCommitted = isCommitting && (lostWorker ? err.hadOrder : !isRefused);
    if (mayHaveCommitted) return { status: 'interrupted', lostWorker };
    const results = resultsWithoutRows({ ...findings, error: messageOf(err), lostWorker });
    return { status: 'failed', counts: NO_COUNTS, results, lostWorker };
  }
}

/** `null` if the file cannot be written. The counts are recorded even so. */
async function storeResults(core: Core, file: PendingFile): Promise<string | null> {
  const fileId = `uploads/${randomUUID()}.results`;
  try {
    await persistently(core.tasks, () => core.files.write(fileId, file.pieces()));
    return fileId;
  } catch (err) {
    core.logger.error({ err }, "A batch's results could not be stored");
    return null;
  } finally {
    file.discard();
  }
}

async function commandFor(core: Core, outcome: Outcome): Promise<BatchCommand> {
  if (outcome.status === 'interrupted') return { type: 'Interrupt' };
  const { status, counts, results } = outcome;
  const resultsFileId = results.file && (await storeResults(core, results.file));
  return { type: 'Finish', finish: { status, counts, resultsFileId } };
}

/** The load has already been committed or rolled back, so this waits for the log to come back. */
export async function recordOutcome(
  core: Core,
  id: string,
  outcome: Outcome,
  cause: Cause,
): Promise<Batch | null> {
  const command = await commandFor(core, outcome);
  const append = async (): Promise<Batch | null> =>
    (await core.journal.execute(batchStream(id), batchDecider, command, cause)).state;
  return persistently(core.tasks, append);
}

/** Ends a batch that is still open although nobody is loading it. */
export async function interrupt(core: Core, id: string): Promise<Batch | null> {
  const command = { type: 'Interrupt' } as const;
  return (await core.journal.execute(batchStream(id), batchDecider, command, causedBy())).state;
}

export async function interruptIfAbandoned(core: Core, id: string): Promise<void> {
  if (!(await isLocked(core, batchStream(id)))) await interrupt(core, id);
}
