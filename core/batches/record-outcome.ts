import { randomUUID } from 'node:crypto';
import { type Batch, type BatchCommand, batchDecider, batchStream } from '../../domain/batches.ts';
import type { Core } from '../core.ts';
import { type Cause, causedBy } from '../journal/cause.ts';
import { isLocked } from '../runtime/leases.ts';
import { persistently } from '../runtime/tasks.ts';
import type { Outcome } from './store-rows.ts';
import type { PendingFile } from './take-results.ts';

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
