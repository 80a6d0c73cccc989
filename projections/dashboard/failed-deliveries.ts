import type { Dashboard } from '../../contracts/dashboard.ts';
import { isOutstanding } from '../../core/deliveries/reach.ts';
import { caveatsOf, type DeliveryState } from '../../domain/delivery-state.ts';
import { type AutoMail, isAutoMail } from '../../domain/reports.ts';
import { deliveries, NO_TEST } from '../deliveries/deliveries.ts';
import { seriesById } from '../deliveries/series.ts';
import { amongLatest, between, matching } from '../engine/conditions.ts';
import type { CoreWithModels } from '../engine/read-models.ts';
import { reports } from '../reports.ts';
import type { Ids } from './cards.ts';

const SHOWN = 5;
const PAGE = 100;
const PERIOD_MS = 30 * 24 * 60 * 60 * 1000;
const FAILURES = ['failed', 'partial', 'missed'];

/** Nobody waits for an hour that reached no one, once a later hour has told of the same dates, or of an alert. */
async function isOvertaken(
  { models }: CoreWithModels,
  delivery: DeliveryState,
  { definition }: AutoMail,
): Promise<boolean> {
  if (definition.schedule !== 'Hourly' || delivery.status === 'partial') return false;
  const { reportId, requestedAt, startDate, endDate } = delivery;
  const dates = definition.onlyWhenChanged ? {} : { startDate, endDate };
  const where = [
    ...matching({ reportId, trigger: 'schedule', status: ['sent', 'skipped'], ...dates }),
    ...between('requestedAt', requestedAt, undefined),
  ];
  return (
    delivery.trigger === 'schedule' &&
    (await models.find(deliveries, { where, limit: 1 })).length > 0
  );
}

/** Those whose mail someone still waits for. A series is listed once, by its latest failure. */
async function outstanding(
  core: CoreWithModels,
  failed: DeliveryState[],
): Promise<DeliveryState[]> {
  const { models } = core;
  const seriesOf = await seriesById(models, failed);
  const owners = await models.get(reports, [...new Set(failed.map(({ reportId }) => reportId))]);
  const reportOf = new Map(owners.map((report) => [report.id, report]));
  const found: DeliveryState[] = [];
  for (const delivery of failed) {
    const { id, reportId } = delivery;
    const series = seriesOf.get(id) ?? [];
    const report = reportOf.get(reportId);
    const latest = series.findLast(({ status }) => FAILURES.includes(status));
    if (latest?.id !== id || !report || !isAutoMail(report)) continue;
    if (await isOvertaken(core, delivery, report)) continue;
    if (await isOutstanding(core, series, report)) found.push(delivery);
  }
  return found;
}

/** Recent failures, until everyone on the report who is owed their mail has it. */
export async function failedDeliveries(
  core: CoreWithModels,
  reportIds: Ids,
): Promise<Dashboard['failedDeliveries']> {
  if (reportIds?.length === 0) return [];
  const since = new Date(core.clock.now() - PERIOD_MS).toISOString();
  const found: DeliveryState[] = [];
  for (let offset = 0; found.length < SHOWN; offset += PAGE) {
    const failed = await core.models.find(deliveries, {
      where: [
        ...matching({ status: FAILURES, isVoid: false }),
        ...between('requestedAt', since, undefined),
        ...amongLatest('reportId', reportIds),
        NO_TEST,
      ],
      sort: { field: 'requestedAt', direction: 'desc' },
      offset,
      limit: PAGE,
    });
    found.push(...(await outstanding(core, failed)));
    if (failed.length < PAGE) break;
  }
  return found.slice(0, SHOWN).map((delivery) => {
    const { id, reportId, reportName, status, scheduledFor, error } = delivery;
    return { id, reportId, reportName, status, scheduledFor, error, ...caveatsOf(delivery) };
  });
}
