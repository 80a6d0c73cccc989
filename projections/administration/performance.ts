import type { Condition } from '../../adapters/read-store/port.ts';
import type { PerformanceReport } from '../../contracts/administration.ts';
import type { ReportKind } from '../../contracts/reports.ts';
import { batches } from '../batches.ts';
import { deliveries } from '../deliveries/deliveries.ts';
import { between, matching } from '../engine/conditions.ts';
import type { Projection } from '../engine/projection.ts';
import type { ReadModels } from '../engine/read-models.ts';
import { executions } from '../executions.ts';
import { reports } from '../reports.ts';

type Timing = Omit<PerformanceReport['slowestReports'][number], 'name'>;

/** A kind of work, and how it can end. What was cancelled or missed never ran to an end. */
interface Work {
  projection: Projection;
  startField: string;
  good: string[];
  bad: string[];
}

const PERIOD_MS = 30 * 24 * 60 * 60 * 1000;
const SLOWEST = 20;
const WORK = {
  executions: {
    projection: executions,
    startField: 'startTime',
    good: ['completed'],
    bad: ['failed'],
  },
  deliveries: {
    projection: deliveries,
    startField: 'requestedAt',
    good: ['sent', 'skipped'],
    bad: ['failed', 'partial'],
  },
  batches: {
    projection: batches,
    startField: 'startedAt',
    good: ['completed', 'completed_with_errors'],
    bad: ['rejected', 'failed', 'interrupted'],
  },
} satisfies Record<string, Work>;

function endedAs(status: string[], { startField }: Work, since: string): Condition[] {
  return [...matching({ status }), ...between(startField, since, undefined)];
}

async function failuresOf(
  models: ReadModels,
  work: Work,
  since: string,
): Promise<PerformanceReport['executions']> {
  const failed = await models.count(work.projection, endedAs(work.bad, work, since));
  const total = failed + (await models.count(work.projection, endedAs(work.good, work, since)));
  return { total, failed, failureRate: total > 0 ? failed / total : 0 };
}

async function timingsOf(
  models: ReadModels,
  kind: ReportKind,
  work: Work,
  since: string,
): Promise<Timing[]> {
  const by = ['reportId'];
  const ended = endedAs([...work.good, ...work.bad], work, since);
  const timed: Condition = { op: 'ne', field: 'durationMs', value: null };
  const [durations, runs, failures] = await Promise.all([
    models.group(work.projection, { where: [...ended, timed], by, measure: 'durationMs' }),
    models.group(work.projection, { where: ended, by }),
    models.group(work.projection, { where: endedAs(work.bad, work, since), by }),
  ]);
  const runsOf = new Map(runs.map(({ key, count }) => [key[0], count]));
  const failedOf = new Map(failures.map(({ key, count }) => [key[0], count]));
  return durations.map(({ key: [reportId], count, sum, max }) => ({
    reportId: String(reportId),
    kind,
    runs: runsOf.get(reportId) ?? count,
    failed: failedOf.get(reportId) ?? 0,
    averageMs: Math.round(sum / count),
    maxMs: max ?? 0,
  }));
}

export async function performanceReportOf(
  models: ReadModels,
  generatedAt: string,
): Promise<PerformanceReport> {
  const since = new Date(Date.parse(generatedAt) - PERIOD_MS).toISOString();
  const timings = [
    ...(await timingsOf(models, 'instant_report', WORK.executions, since)),
    ...(await timingsOf(models, 'auto_mail', WORK.deliveries, since)),
  ];
  const slowest = timings.sort((a, b) => b.averageMs - a.averageMs).slice(0, SLOWEST);
  const found = await models.get(
    reports,
    slowest.map(({ reportId }) => reportId),
  );
  const names = new Map(found.map(({ id, definition }) => [id, definition.name]));
  return {
    generatedAt,
    since,
    slowestReports: slowest.map((each) => ({
      ...each,
      name: names.get(each.reportId) ?? each.reportId,
    })),
    executions: await failuresOf(models, WORK.executions, since),
    deliveries: await failuresOf(models, WORK.deliveries, since),
    batches: await failuresOf(models, WORK.batches, since),
    projectionLagMs: await models.lagMs(),
  };
}
