import type { Driver } from './driver.ts';
import { UrlError } from './errors.ts';
import { runLoad } from './load/run.ts';
import type { Warehouse, WarehouseConfig } from './port.ts';
import { namingOddCharacters } from './query/odd-characters.ts';
import { createSupervisor } from './query/supervisor.ts';
import { parseUrl } from './url.ts';

/** Opens a warehouse without connecting to it. Throws `UrlError` for a URL that cannot be used. */
export async function openWarehouse(config: WarehouseConfig): Promise<Warehouse> {
  const { startQuery, beginLoad, close, ...schema } = await openDriver(config);
  const supervisor = createSupervisor(namingOddCharacters(startQuery, schema.dialect));
  return {
    ...schema,
    query: supervisor.run,
    load: (request) => runLoad(beginLoad, request),
    async close() {
      await supervisor.cancelAll();
      await close?.();
    },
  };
}

/** Drivers are imported on demand, because each costs memory that an idle server should not pay. */
async function openDriver(config: WarehouseConfig): Promise<Driver> {
  if (!('url' in config)) {
    const { sqliteDriver } = await import('./sqlite/driver.ts');
    return sqliteDriver(config.sqliteFile);
  }
  const reports = parseUrl(config.url, config.mayReadFiles);
  const uploads = config.uploadUrl ? parseUrl(config.uploadUrl, config.mayReadFiles) : reports;
  if (uploads.dialect !== reports.dialect) {
    throw new UrlError('The upload URL must name the same kind of database as the report URL');
  }
  if (reports.dialect === 'postgres') {
    const { postgresDriver } = await import('./postgres/driver.ts');
    return postgresDriver(reports, uploads);
  }
  const { mysqlDriver } = await import('./mysql/driver.ts');
  return mysqlDriver(reports, uploads);
}
