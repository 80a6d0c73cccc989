import { conflict, invalid } from '../../contracts/errors.ts';
import { isId } from '../../contracts/fields.ts';
import { DEFAULT_DATA_SOURCE, reportMessages } from '../../contracts/reports.ts';
import type { Dialect } from '../../contracts/tables.ts';
import { type DataSource, dataSourceDecider, dataSourceStream } from '../../domain/data-sources.ts';
import { openWarehouse } from '../../warehouse/open.ts';
import type { ServerConfig, Warehouse, WarehouseConfig } from '../../warehouse/port.ts';
import { checkUrl } from '../../warehouse/url.ts';
import type { Basics } from '../basics.ts';
import type { Config } from '../config.ts';
import type { Keys } from '../keys.ts';
import { fromVault, type VaultRecord } from '../vault/records.ts';

/** The data sources, opened when first used. Each call rereads the source's stream. */
export interface Warehouses {
  /** With its passwords. An unknown source is a 400 on `dataSourceId`. */
  configOf(dataSourceId: string): Promise<WarehouseConfig>;
  open(dataSourceId: string): Promise<Warehouse>;
  close(): Promise<void>;
}

export type Urls = Pick<ServerConfig, 'url' | 'uploadUrl'>;
type Secrets = Pick<Basics, 'state' | 'keys'>;

export async function loadDataSource(
  { journal }: Pick<Basics, 'journal'>,
  id: string,
): Promise<DataSource | null> {
  const source = isId(id) ? await journal.load(dataSourceStream(id), dataSourceDecider) : null;
  return source?.deleted ? null : source;
}

export function urlsRecord(keys: Keys, urls: Urls): VaultRecord {
  return { kind: 'secret', sealed: keys.encrypt(JSON.stringify(urls)) };
}

/**
 * A source's URLs, or its present ones if an edit has erased those. `null` if it has been removed,
 * or after a restore under a new key, which cannot bring secrets along.
 */
export async function storedUrls(
  core: Secrets & Pick<Basics, 'journal'>,
  { id, definition: { secretId } }: DataSource,
): Promise<Urls | null> {
  const record = await fromVault(core.state, secretId);
  if (!record) {
    const now = await loadDataSource(core, id);
    return now && now.definition.secretId !== secretId ? storedUrls(core, now) : null;
  }
  const json = record.kind === 'secret' ? core.keys.decrypt(record.sealed) : null;
  return json === null ? null : (JSON.parse(json) as Urls);
}

export function openWarehouses(
  core: Pick<Basics, 'journal' | 'state' | 'keys' | 'config'>,
): Warehouses {
  // By configuration, so that an edit of a source leaves the queries that run on the old one alone.
  const opened = new Map<string, Promise<Warehouse>>();

  async function configOf(dataSourceId: string): Promise<WarehouseConfig> {
    if (dataSourceId === DEFAULT_DATA_SOURCE) return core.config.warehouse;
    const found = await loadDataSource(core, dataSourceId);
    const urls = found && (await storedUrls(core, found));
    if (urls) return urls;
    // Its URLs also go when it is removed, which may have happened just now.
    const source = found && (await loadDataSource(core, dataSourceId));
    if (!source) throw invalid({ dataSourceId: reportMessages.unknownDataSource });
    throw conflict(
      'secret_missing',
      `The password of the data source ${source.definition.name} was lost with the old SECRET_KEY. An administrator must enter its URL again.`,
    );
  }

  return {
    configOf,
    async open(dataSourceId) {
      const config = await configOf(dataSourceId);
      const key = JSON.stringify(config);
      const warehouse = opened.get(key) ?? openWarehouse(config);
      opened.set(key, warehouse);
      return warehouse.catch((error: unknown) => {
        // The cause may pass, so the next call tries afresh.
        if (opened.get(key) === warehouse) opened.delete(key);
        throw error;
      });
    },
    async close() {
      await Promise.allSettled(
        [...opened.values()].map(async (warehouse) => (await warehouse).close()),
      );
    },
  };
}

/** The name of the data source `default`, which the settings define. */
export function defaultSourceName({ warehouse }: Config): string {
  return 'url' in warehouse ? 'Default warehouse' : 'Embedded warehouse';
}

export function defaultDialect({ warehouse }: Config): Dialect {
  return 'url' in warehouse ? checkUrl(warehouse.url, true) : 'sqlite';
}
