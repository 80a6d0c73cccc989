import type { Dashboard } from '../../contracts/dashboard.ts';
import { abilitiesOn, type Asker, resourceOf } from '../../core/access/resources.ts';
import { deliveries } from '../deliveries/deliveries.ts';
import { amongLatest, matching } from '../engine/conditions.ts';
import type { CoreWithModels } from '../engine/read-models.ts';
import { reports } from '../reports.ts';
import type { Ids } from './cards.ts';

const SHOWN = 5;

/** The deliveries that wait for their report's condition. */
export async function waitingDeliveries(
  { models }: CoreWithModels,
  asker: Asker,
  reportIds: Ids,
): Promise<Pick<Dashboard, 'waitingDeliveries' | 'waitingCount'>> {
  const { items, total } = await models.page(deliveries, {
    where: [...matching({ status: 'waiting' }), ...amongLatest('reportId', reportIds)],
    sort: { field: 'dueAt', direction: 'asc' },
    limit: SHOWN,
  });
  const owners =
    items.length > 0
      ? await models.get(reports, [...new Set(items.map(({ reportId }) => reportId))])
      : [];
  const runnable = owners.filter(
    (report) =>
      report.isActive && !report.deleted && abilitiesOn(asker, resourceOf(report)).execute,
  );
  return {
    waitingDeliveries: items.map(
      ({ id, reportId, reportName, scheduledFor, startDate, endDate, waitDeadline }) => ({
        id,
        reportId,
        reportName,
        scheduledFor,
        startDate,
        endDate,
        waitDeadline: waitDeadline ?? scheduledFor,
        isPaused: owners.some((report) => report.id === reportId && !report.isActive),
        canSendNow: runnable.some((report) => report.id === reportId),
      }),
    ),
    waitingCount: total,
  };
}
