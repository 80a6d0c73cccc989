import type { Dashboard } from '../../contracts/dashboard.ts';
import { caveatsOf } from '../../core/deliveries/state.ts';
import { deliveries } from '../../projections/deliveries.ts';
import { among, between, matching } from '../../projections/engine/conditions.ts';
import type { ReadModels } from '../../projections/engine/read-models.ts';
import type { Ids } from './scope.ts';

const SHOWN = 5;
const CANDIDATES = 50;
const PERIOD_MS = 30 * 24 * 60 * 60 * 1000;

/** Recent deliveries that someone did not get. One that was sent again is judged by that resend. */
export async function failedDeliveries(
  models: ReadModels,
  reportIds: Ids,
): Promise<Dashboard['failedDeliveries']> {
  if (reportIds?.length === 0) return [];
  const since = new Date(Date.now() - PERIOD_MS).toISOString();
  const failed = await models.find(deliveries, {
    where: [
      ...matching({ status: ['failed', 'partial', 'missed'] }),
      ...between('requestedAt', since, undefined),
      ...among('reportId', reportIds),
      { op: 'ne', field: 'trigger', value: 'test' },
    ],
    sort: { field: 'requestedAt', direction: 'desc' },
    limit: CANDIDATES,
  });
  if (failed.length === 0) return [];
  const resends = await models.find(deliveries, {
    where: [
      ...matching({ reportId: failed.map(({ reportId }) => reportId) }),
      ...between('requestedAt', failed.at(-1)?.requestedAt, undefined),
      ...matching({ resendOf: failed.map(({ id }) => id) }),
    ],
  });
  const resent = new Set(resends.map(({ resendOf }) => resendOf));
  return failed
    .filter(({ id }) => !resent.has(id))
    .slice(0, SHOWN)
    .map((delivery) => {
      const { id, reportId, reportName, status, scheduledFor, error } = delivery;
      return { id, reportId, reportName, status, scheduledFor, error, ...caveatsOf(delivery) };
    });
}
