import { type DeliveryState, reachedAny } from '../../domain/delivery-state.ts';
import { matching } from '../engine/conditions.ts';
import type { ReadModels } from '../engine/read-models.ts';
import { deliveries } from './deliveries.ts';

const WAIT_MS = 10_000;

/**
 * The latest other delivery whose result the report's readers know. `null` too if the read models
 * are behind, since a repeat does less harm than an alert that is lost.
 */
export async function lastSent(
  models: ReadModels,
  { reportId, requestPosition }: DeliveryState,
  logEnd: string,
): Promise<DeliveryState | null> {
  if (!(await models.reached(logEnd, WAIT_MS))) return null;
  const latest = await models.find(deliveries, {
    where: matching({ reportId, isKnownToReaders: true }),
    sort: { field: 'requestedAt', direction: 'desc' },
    limit: 10,
  });
  // Of two that are under way, only the later gives way.
  return (
    latest.find(
      (each) =>
        each.requestPosition < requestPosition ||
        (each.requestPosition > requestPosition && (each.finishedAt || reachedAny(each))),
    ) ?? null
  );
}
