import type { DatabaseStats } from '../../contracts/administration.ts';
import { DEFAULT_DATA_SOURCE } from '../../contracts/reports.ts';
import { backups } from '../../projections/backups.ts';
import { batches } from '../../projections/batches.ts';
import { deliveries } from '../../projections/deliveries.ts';
import { matching, NOT_DELETED } from '../../projections/engine/conditions.ts';
import { executions } from '../../projections/executions.ts';
import { reports } from '../../projections/reports.ts';
import { users } from '../../projections/users.ts';
import type { Api } from '../api.ts';

/** An external warehouse is its owners' database, and no part of Almanac's size. */
async function storedBytes({ log, reads, state, config, warehouses }: Api): Promise<number> {
  const stores = await Promise.all([log, reads, state].map((store) => store.probe()));
  const embedded = 'sqliteFile' in config.warehouse && (await warehouses.open(DEFAULT_DATA_SOURCE));
  const warehouseBytes = embedded ? (await embedded.probe()).sizeBytes : 0;
  return stores.reduce((sum, { bytes }) => sum + (bytes ?? 0), warehouseBytes);
}

export async function databaseStatsOf(api: Api): Promise<DatabaseStats> {
  const { models } = api;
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
    databaseSize: await storedBytes(api),
    lastBackup: lastBackup?.createdAt ?? null,
  };
}
