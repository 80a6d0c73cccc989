import { randomUUID } from 'node:crypto';
import { type BatchEvent, batchMessages } from '../../contracts/batches.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { type Cause, causedBy, noteWritten, writtenBefore } from '../journal/cause.ts';
import { EMPTY } from '../journal/envelope.ts';
import { claiming } from '../runtime/claims.ts';
import { pause } from '../runtime/tasks.ts';
import { requireSamePlan, requireSameRows } from './confirm.ts';
import { type Batch, batchDecider, batchStream, finished, type Start, started } from './decider.ts';
import { type BatchRequest, planOf } from './plan.ts';
import { openResults, type Results, resultsIn } from './read-results.ts';
import { interrupt, recordOutcome } from './record-outcome.ts';
import { type Outcome, storeRows } from './store-rows.ts';
import type { Staged } from './worker/batch-steps.ts';
import { beforeAnyBatch } from './worker/errors.ts';
import { withWorker } from './worker/pool.ts';

export interface BatchReport {
  batch: Batch;
  /** `null` while it runs, if it was interrupted, and once its files have expired. */
  results: Results | null;
  /** Of a dry run. */
  confirm?: string;
  /** Of a load: it ended because its worker did. */
  lostWorker?: boolean;
}

/** How long the uploader is kept waiting for a store that is away. */
const RECORD_WAIT_MS = 5000;

export async function reportOf({ files }: Pick<Core, 'files'>, batch: Batch): Promise<BatchReport> {
  const { resultsFileId } = batch;
  return { batch, results: resultsFileId ? await openResults(files, resultsFileId) : null };
}

/** The batch that this command made before. Under the claim, one that is still open is dead. */
async function earlierBatch(core: Core, cause: Cause): Promise<Batch | null> {
  const history = await core.journal.read<BatchEvent>(batchStream(cause.commandId));
  const last = history.at(-1);
  if (!last) return null;
  writtenBefore(history, cause);
  noteWritten(cause, last.position);
  return interrupt(core, cause.commandId);
}

/** Stores the file and records the start. Of two loaders of one batch, the second fails here. */
async function begin(
  core: Core,
  { file, cause }: BatchRequest,
  planned: Omit<Start, 'fileId' | 'sha256'>,
): Promise<Batch> {
  const fileId = `uploads/${randomUUID()}.original`;
  const { sha256 } = await core.files.write(fileId, [file.bytes]);
  const start = { ...planned, fileId, sha256 };
  const events = batchDecider.decide({ type: 'Start', start }, null);
  const [event] = await core.journal.append(batchStream(start.batchId), EMPTY, events, cause);
  return started(start, event ?? { actor: cause.actor, at: isoNow(core.clock) });
}

async function load(core: Core, request: BatchRequest): Promise<[Batch, Outcome]> {
  const plan = await planOf(core, request);
  const { confirm } = request.options;
  if (confirm !== undefined) requireSamePlan(core.keys, plan, confirm);
  return withWorker(core, request.file.bytes.length, async (ask) => {
    const { detected, warnings } = await ask('read', plan.read);
    await request.authoriseAgain?.();
    // A confirmed load is compared in its open transaction, and becomes a batch only if it passes.
    let staging: Promise<Staged> | undefined;
    if (confirm !== undefined) {
      staging = ask('stage', plan.stage);
      // If it fails, `storeRows` says why, as for any load.
      const staged = await staging.catch(() => null);
      if (staged) requireSameRows(core.keys, plan, staged, confirm);
    }
    const batch = await begin(core, request, plan.start);
    staging ??= ask('stage', plan.stage);
    const findings = {
      target: plan.target,
      detected,
      warnings: [...(request.warnings ?? []), ...warnings],
      error: null,
    };
    return [batch, await storeRows(core, ask, batch.id, staging, findings)];
  });
}

/** What the uploader is told while the outcome is not yet on record. */
function unrecorded(core: Core, batch: Batch, outcome: Outcome): Batch {
  if (outcome.status === 'interrupted')
    return { ...batch, ...outcome, finishedAt: isoNow(core.clock) };
  return finished(batch, { ...outcome, resultsFileId: null }, isoNow(core.clock));
}

async function loadOnce(
  core: Core,
  request: BatchRequest,
  answer: (report: BatchReport) => void,
): Promise<void> {
  const { cause } = request;
  const earlier = await earlierBatch(core, cause);
  if (earlier) {
    const report = await reportOf(core, earlier);
    // A program that repeats a 503 must not take the repeat for a success.
    const lostWorker = report.results?.header.error === batchMessages.workerLost;
    return answer({ ...report, lostWorker });
  }

  const began = core.clock.now();
  const [batch, outcome] = await load(core, request).catch(beforeAnyBatch);
  const endedAt =
    cause.at && new Date(Date.parse(cause.at) + core.clock.now() - began).toISOString();
  const ending = causedBy(cause.actor, endedAt);
  const recording = recordOutcome(core, batch.id, outcome, ending);
  const recorded = await Promise.race([recording, pause(RECORD_WAIT_MS, core.tasks.overdue)]);
  noteWritten(cause, ending.written);
  const first = 'results' in outcome && outcome.results.first;
  const results = first ? resultsIn(first) : null;
  answer({
    batch: recorded ?? unrecorded(core, batch, outcome),
    results,
    lostWorker: outcome.lostWorker,
  });
  await recording.catch((err: unknown) =>
    core.logger.error({ err, batchId: batch.id }, "A batch's outcome could not be recorded"),
  );
}

/**
 * Reads a file and loads its rows, once however often the command comes. If it throws a `Refusal`,
 * nothing was stored. The work is a task, so it outlives its caller and a stop waits for it.
 */
export function loadBatch(core: Core, request: BatchRequest): Promise<BatchReport> {
  return new Promise((resolve, reject) => {
    const claim = batchStream(request.cause.commandId);
    core.tasks.run('Loading a batch', () =>
      claiming(core, claim, () => loadOnce(core, request, resolve)).catch(reject),
    );
  });
}
