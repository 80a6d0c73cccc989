import type { ReportDefinition } from '../../contracts/reports.ts';
import type { Core } from '../core.ts';
import {
  type Execution,
  type ExecutionCommand,
  executionDecider,
  executionStream,
} from '../executions.ts';
import { causedBy } from '../journal/cause.ts';
import { persistently } from '../runtime/persist.ts';
import { pause } from '../runtime/tasks.ts';
import { storeDetail } from './results.ts';
import { failureOf, runReport } from './run-report.ts';

/** The state store's space in which a running execution shows that its process lives. */
const HEARTBEATS = 'execution-heartbeats';
const BEAT_MS = 500;
const SILENCE_MS = 10_000;
const PROCESS_START = new Date(performance.timeOrigin).toISOString();

/** The rows that a running execution has read, or `null` if no process is reporting on it. */
export function rowsSoFar(
  { state }: Pick<Core, 'state'>,
  executionId: string,
): Promise<number | null> {
  return state.get<number>(HEARTBEATS, executionId);
}

/** Reports progress until `ended`, and aborts it on finding that the execution was cancelled. */
async function watch(
  core: Core,
  id: string,
  progress: { rows: number },
  ended: AbortController,
): Promise<void> {
  let reported = -1;
  for (;;) {
    await pause(BEAT_MS, ended.signal);
    if (ended.signal.aborted) return;
    const { rows } = progress;
    const beat = async (): Promise<void> => {
      if (rows === reported && (await core.state.touch(HEARTBEATS, id, SILENCE_MS))) return;
      await core.state.set(HEARTBEATS, id, rows, SILENCE_MS);
      reported = rows;
    };
    const lookForEnd = async (): Promise<void> => {
      if ((await core.log.readStream(executionStream(id), { from: 1 })).length > 0) ended.abort();
    };
    // A store that is away does not stop the query: the next beat tries again.
    await Promise.allSettled([beat(), lookForEnd()]);
  }
}

async function outcomeOf(
  core: Core,
  execution: Execution,
  run: Parameters<typeof runReport>[1],
): Promise<ExecutionCommand> {
  try {
    return { type: 'Complete', result: await runReport(core, run) };
  } catch (err) {
    const { cause, detail } = failureOf(err);
    if (cause === 'fault')
      core.logger.error({ err, executionId: execution.id }, 'An execution failed');
    if (cause === 'interrupted') return { type: 'Fail', cause, detailFileId: null };
    const detailFileId = `results/executions/${execution.id}.error`;
    await persistently(core.tasks, () => storeDetail(core, detailFileId, detail));
    return { type: 'Fail', cause, detailFileId };
  }
}

/** Runs a started execution to its end, and records that. `at` back-dates the end, for the demo. */
export async function carryOut(
  core: Core,
  execution: Execution,
  definition: ReportDefinition,
  at?: string,
): Promise<void> {
  const { id, startDate, endDate, parameters, startedById: userId } = execution;
  const { tasks, journal, files } = core;
  const ended = new AbortController();
  tasks.overdue.addEventListener('abort', () => ended.abort(), { signal: ended.signal });
  const progress = { rows: 0 };
  const watching = watch(core, id, progress, ended);
  try {
    const fileId = `results/executions/${id}.rows`;
    const onRows = (rows: number): void => void (progress.rows = rows);
    const run = {
      definition,
      period: { startDate, endDate },
      parameters,
      fileId,
      userId,
      signal: ended.signal,
      onRows,
    };
    const outcome = await outcomeOf(core, execution, run);
    const { state } = await persistently(tasks, () =>
      journal.execute(executionStream(id), executionDecider, outcome, causedBy(undefined, at)),
    );
    if (outcome.type === 'Complete' && !state?.result) await files.delete(fileId);
  } finally {
    ended.abort();
    await watching;
  }
}

/** Ends a running execution as failed if its process has died. */
export async function failIfAbandoned(core: Core, { id, startTime }: Execution): Promise<void> {
  const diedWithLastServer = core.config.soleServer && startTime < PROCESS_START;
  if (!diedWithLastServer) {
    if (Date.now() - Date.parse(startTime) < SILENCE_MS || (await rowsSoFar(core, id)) !== null)
      return;
    // After an outage every heartbeat has run out, and those that live need a moment to return.
    await pause(4 * BEAT_MS, core.tasks.stopping);
    if (core.tasks.stopping.aborted || (await rowsSoFar(core, id)) !== null) return;
  }
  const command = { type: 'Fail', cause: 'interrupted', detailFileId: null } as const;
  await core.journal.execute(executionStream(id), executionDecider, command, causedBy());
}
