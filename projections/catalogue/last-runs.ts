import type { RecordedEvent } from '../../contracts/events.ts';
import type { ReportKind } from '../../contracts/reports.ts';
import { matching } from '../engine/conditions.ts';
import type { Projection } from '../engine/projection.ts';
import type { ReadModels } from '../engine/read-models.ts';

interface Run {
  kind: ReportKind;
  reportId: string;
  /** The execution, or the delivery of a Run Now. */
  runId: string;
}

function runOf({ type, data }: RecordedEvent): Run | null {
  if (type === 'ExecutionStarted')
    return { kind: 'instant_report', reportId: data.reportId, runId: data.executionId };
  if (type === 'DeliveryRequested' && data.trigger === 'manual')
    return { kind: 'auto_mail', reportId: data.reportId, runId: data.deliveryId };
  return null;
}

/** The last run that each person started of each report. */
export const lastRuns: Projection<Run & { userId: string }> = {
  name: 'lastruns',
  version: 1,
  indexes: [['userId', 'position']],
  changes(event) {
    const run = runOf(event);
    if (!run) return [];
    const userId = event.actor.id;
    return [{ id: `${userId}/${run.reportId}`, apply: () => ({ ...run, userId }) }];
  },
};

/** Newest first, by the log's order, which a wrong clock does not upset. */
export function lastRunsOf(
  models: ReadModels,
  of: { userId: string; kind: ReportKind },
  limit: number,
): Promise<Run[]> {
  const sort = { field: 'position', direction: 'desc' } as const;
  return models.find(lastRuns, { where: matching(of), sort, limit });
}
