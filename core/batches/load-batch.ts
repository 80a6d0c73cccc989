import { randomUUID } from 'node:crypto';
import {
  type Batch,
  type BatchCommand,
  batchDecider,
  batchStream,
  finished,
} from '../../domain/batches.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { causedBy, noteWritten } from '../journal/cause.ts';
import { underLock } from '../runtime/leases.ts';
import { pause } from '../runtime/tasks.ts';
import { requireSamePlan, requireSameRows } from './confirm.ts';
import { type BatchReport, reportOf } from './find.ts';
import { interrupt, type Outcome, recordOutcome, storeRows } from './outcome.ts';
import { type BatchRequest, type Plan, planOf } from './plan.ts';
import { resultsIn } from './read-results.ts';
import type { Findings } from './results-file.ts';
import type { Staged } from './worker/batch-steps.ts';
import { beforeAnyBatch } from './worker/errors.ts';
import { type Ask, withWorker } from './worker/pool.ts';

/** How long the uploader is kept waiting for a store that is away. */
const RECORD_WAIT_MS = 5000;

/** A file that a worker has read, and that may now become a batch. */
interface Checked {
  plan: Plan;
  findings: Findings;
  /** Of a confirmed load, whose rows are already written in an open transaction. */
  staging?: Promise<Staged>;
}

async function check(core: Core, request: BatchRequest, ask: Ask): Promise<Checked> {
  const plan = await planOf(core, request);
  const { confirm } = request.options;
  if (confirm !== undefined) requireSamePlan(core.keys, plan, confirm);
  const { detected, warnings: ofFile } = await ask('read', plan.read);
  await request.authoriseAgain?.();
  const warnings = [...(request.warnings ?? []), ...ofFile];
  const findings = { target: plan.target, detected, warnings, error: null };
  if (confirm === undefined) return { plan, findings };

  // A confirmed load is compared in its open transaction, and becomes a batch only if it passes.
  const staging = ask('stage', plan.stage);
  // If staging fails, `storeRows` says why, as for any load.
  const staged = await staging.catch(() => null);
  if (staged) requireSameRows(core.keys, plan, staged, confirm);
  return { plan, findings, staging };
}

/** Starts the batch and stores its rows. There is no outcome if the batch had been started before. */
async function load(
  core: Core,
  request: BatchRequest,
  ask: Ask,
): Promise<{ batch: Batch; outcome?: Outcome }> {
  const { file, cause } = request;
  let checked: Checked | undefined;
  async function prepare(): Promise<BatchCommand> {
    checked = await check(core, request, ask);
    const fileId = `uploads/${randomUUID()}.original`;
    const { sha256 } = await core.files.write(fileId, [file.bytes]);
    return { type: 'Start', start: { ...checked.plan.start, fileId, sha256 } };
  }
  const stream = batchStream(cause.commandId);
  const { state: batch, repeated } = await core.journal.execute(
    stream,
    batchDecider,
    prepare,
    cause,
  );
  if (!batch) throw new Error(`${stream} was not started`);

  // This process has the lock, so whoever began the batch earlier and left it open has died.
  if (!checked) return { batch: (await interrupt(core, batch.id)) ?? batch };
  // This process stalled and lost the lock, and another has started the batch meanwhile.
  if (repeated) return { batch };
  const { plan, findings, staging = ask('stage', plan.stage) } = checked;
  return { batch, outcome: await storeRows(core, ask, batch.id, staging, findings) };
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
  const { file, cause } = request;
  const began = core.clock.now();
  const { batch, outcome } = await withWorker(core, file.bytes.length, (ask) =>
    load(core, request, ask),
  ).catch(beforeAnyBatch);
  if (!outcome) {
    // The first try may have been answered before the read models had its outcome.
    noteWritten(cause, await core.log.end());
    const report = await reportOf(core, batch);
    // A program that repeats a 503 must not take the repeat for a success.
    return answer({ ...report, lostWorker: report.results?.header.lostWorker });
  }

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
    const lock = batchStream(request.cause.commandId);
    core.tasks.run('Loading a batch', () =>
      underLock(core, lock, () => loadOnce(core, request, resolve)).catch(reject),
    );
  });
}
