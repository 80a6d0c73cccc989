import type { DatabaseStats } from '../../contracts/administration.ts';
import { DEFAULT_DATA_SOURCE } from '../../contracts/reports.ts';
import { backups } from '../backups.ts';
import { batches } from '../batches.ts';
import { deliveries } from '../deliveries/deliveries.ts';
import { matching, NOT_DELETED } from '../engine/conditions.ts';
import type { CoreWithModels } from '../engine/read-models.ts';
import { executions } from '../executions.ts';
import { reports } from '../reports.ts';
import { users } from '../users.ts';

/** An external warehouse is its owners' database, and no part of Almanac's size. */
async function storedBytes({
  log,
  reads,
  state,
  config,
  warehouses,
}: CoreWithModels): Promise<number> {
  const stores = await Promise.all([log, reads, state].map((store) => store.probe()));
  const embedded = 'sqliteFile' in config.warehouse && (await warehouses.open(DEFAULT_DATA_SOURCE));
  const warehouseBytes = embedded ? (await embedded.probe()).sizeBytes : 0;
  return stores.reduce((sum, { bytes }) => sum + (bytes ?? 0), warehouseBytes);
}

export async function databaseStatsOf(core: CoreWithModels): Promise<DatabaseStats> {
  const { models } = core;
  const [mailed] = await models.group(deliveries, { where: [], by: [], measure: 'sentCount' });
  const [lastBackup] = await models.find(backups, {
    where: [NOT_DELETED],
    sort: { field: 'createdAt', direction: 'desc' },
    limit: 1,
  });
  return {
    totalUsers: await models.count(users, [NOT_DELETED]),
    activeUsers: await models.count(users, matching({ deleted: false, isActive: true })),
    totalReports: await models.count(reports, [NOT_DELETED]),
    totalExecutions: await models.count(executions, []),
    totalUploads: await models.count(batches, []),
    emailsSent: mailed?.sum ?? 0,
    databaseSize: await storedBytes(core),
    lastBackup: lastBackup?.createdAt ?? null,
  };
}
