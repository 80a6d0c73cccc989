import { lastRunsOf } from '../catalogue/last-runs.ts';
import { matching } from '../engine/conditions.ts';
import type { CoreWithModels } from '../engine/read-models.ts';
import { type ExecutionRecord, executions } from '../executions.ts';
import { findExecutions } from '../visible-executions.ts';
import { untilNow } from './activity.ts';
import type { Scope } from './cards.ts';

const SHOWN = 6;
/** However much their colleagues run, this many places are kept for a person's own results. */
const KEPT_FOR_OWN = 3;
const LOOKED_AT = 20;

function newestFirst(runs: ExecutionRecord[]): ExecutionRecord[] {
  return runs.toSorted((a, b) => Date.parse(b.startTime) - Date.parse(a.startTime));
}

async function ownResults(
  { models }: CoreWithModels,
  userId: string,
  reportIds: string[],
): Promise<ExecutionRecord[]> {
  const last = await lastRunsOf(models, { userId, kind: 'instant_report' }, LOOKED_AT);
  const ids = last.filter(({ reportId }) => reportIds.includes(reportId)).map(({ runId }) => runId);
  const runs = ids.length > 0 ? await models.get(executions, ids) : [];
  return newestFirst(runs.filter((run) => run.status === 'completed' && run.ownerId === userId));
}

/** The completed runs that a reader may see, one for each report. Admins have the activity instead. */
export async function latestResults(
  core: CoreWithModels,
  { asker, ownerId, instantReports }: Scope,
): Promise<ExecutionRecord[]> {
  if (!ownerId || !instantReports?.length) return [];
  const [own, anyones] = await Promise.all([
    ownResults(core, ownerId, instantReports),
    findExecutions(core, asker, {
      where: [...matching({ status: 'completed' }), ...untilNow(core, 'endTime')],
      sort: { field: 'startTime', direction: 'desc' },
      limit: LOOKED_AT,
    }),
  ]);
  const ofReport = new Map<string, ExecutionRecord>();
  for (const run of [...own.slice(0, KEPT_FOR_OWN), ...newestFirst([...own, ...anyones])]) {
    if (!ofReport.has(run.reportId)) ofReport.set(run.reportId, run);
  }
  return newestFirst([...ofReport.values()].slice(0, SHOWN));
}
