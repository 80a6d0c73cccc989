import type { z } from 'zod';
import { checkRange } from '../../contracts/date-range.ts';
import type { executeRequest } from '../../contracts/executions.ts';
import { isId } from '../../contracts/fields.ts';
import { type ResolvedParameters, resolveParameters } from '../../contracts/parameter-values.ts';
import { isOwnRows } from '../../contracts/parameters.ts';
import { type ReportDefinition, usesDates } from '../../contracts/reports.ts';
import {
  type Execution,
  type ExecutionCommand,
  executionDecider,
  executionStream,
} from '../../domain/executions.ts';
import { checkActive, type Report } from '../../domain/reports.ts';
import type { Asker } from '../access/resources.ts';
import { checkAsked } from '../choices/check.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { type Cause, causedBy } from '../journal/cause.ts';
import { periodOf, type RunValue } from '../runs/query-request.ts';
import { deleteResult, storeDetail } from '../runs/results.ts';
import { failureOf, runReport } from '../runs/run-report.ts';
import type { Release } from '../runtime/quota.ts';
import { pause, persistently } from '../runtime/tasks.ts';
import { checkMaySeeAs, ownValuesFor, viewerOf } from './own-rows.ts';
import { BEAT_MS, SILENCE_MS } from './watch.ts';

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
  const { id, startTime, parameters, startedById: userId } = execution;
  const { tasks, journal } = core;
  const ended = new AbortController();
  tasks.overdue.addEventListener('abort', () => ended.abort(), { signal: ended.signal });
  if (tasks.overdue.aborted) ended.abort();
  const progress = { id, rows: 0, onCancel: () => ended.abort() };
  const stopWatching = core.runWatch.add(progress);
  try {
    const fileId = `results/executions/${id}.rows`;
    const onRows = (rows: number): void => void (progress.rows = rows);
    const run = {
      definition,
      period: periodOf(execution, startTime, definition.timeZone),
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
    if (outcome.type === 'Complete' && !state?.result) await deleteResult(core, outcome.result);
  } finally {
    ended.abort();
    stopWatching();
  }
}

export async function loadExecution({ journal }: Core, id: string): Promise<Execution | null> {
  return isId(id) ? journal.load(executionStream(id), executionDecider) : null;
}

/** Starts a run, which goes on in the background. A repeat gets the first, whatever changed since. */
export async function startExecution(
  core: Core,
  asker: Asker,
  report: Report,
  request: z.infer<typeof executeRequest>,
  cause: Cause,
): Promise<Execution> {
  const { id: reportId, version: reportVersion, definition } = report;
  const { startDate = null, endDate = null, asUserId } = request;
  const executionId = cause.commandId;
  // A repeat answers with the run, so it too needs the right to see another person's rows.
  checkMaySeeAs(asker, asUserId);
  let release: Release | undefined;
  let checked: RunValue[] = [];
  async function prepare(): Promise<ExecutionCommand> {
    checkRange(request, { ...definition, needsDates: usesDates(definition) });
    checkActive(report);
    const viewer = viewerOf(asker, asUserId);
    const own = (): ResolvedParameters => ownValuesFor(viewer, report);
    const parameters = resolveParameters(definition.parameters, request.parameters, own);
    const period = periodOf(request, isoNow(core.clock), definition.timeZone);
    checked = await checkAsked(core, asker.account, { definition, period, parameters });
    const isPrivate = isOwnRows(definition.parameters) || viewer.as !== undefined;
    const privacy = isPrivate && { isPrivate, ...viewer.as };
    release = core.querySlots.takePlace(cause.actor.id);
    const about = { executionId, reportId, reportName: definition.name, reportVersion };
    return { type: 'Start', run: { ...about, startDate, endDate, parameters, ...privacy } };
  }

  let running = Promise.resolve();
  try {
    const stream = executionStream(executionId);
    const { state, repeated } = await core.journal.execute(
      stream,
      executionDecider,
      prepare,
      cause,
    );
    if (!state) throw new Error('Starting an execution left none');
    if (!repeated) running = carryOut(core, { ...state, parameters: checked }, definition);
    return state;
  } finally {
    core.tasks.run('Running a report', () => running.finally(release));
  }
}

export async function cancelExecution(
  { journal }: Core,
  execution: Execution,
  cause: Cause,
): Promise<Execution> {
  const stream = executionStream(execution.id);
  const { state } = await journal.execute(stream, executionDecider, { type: 'Cancel' }, cause);
  return state ?? execution;
}

/** Ends as failed those of these running executions whose process has died. */
export async function failAbandoned(core: Core, running: Execution[]): Promise<void> {
  const { config, runWatch, tasks, journal } = core;
  const isOldEnough = ({ startTime }: Execution): boolean =>
    config.soleServer || Math.abs(core.clock.now() - Date.parse(startTime)) >= SILENCE_MS;

  async function notAlive(executions: Execution[]): Promise<Execution[]> {
    if (executions.length === 0) return [];
    const live = await runWatch.liveIds();
    return executions.filter(({ id }) => !live.has(id));
  }

  const silent = await notAlive(running.filter(isOldEnough));
  if (silent.length === 0) return;
  // Look again after a pause: a run may have only just started, or a store may have been away.
  await pause(config.soleServer ? BEAT_MS : 4 * BEAT_MS, tasks.stopping);
  if (tasks.stopping.aborted) return;
  const command = { type: 'Fail', cause: 'interrupted', detailFileId: null } as const;
  for (const { id } of await notAlive(silent))
    await journal.execute(executionStream(id), executionDecider, command, causedBy());
}
