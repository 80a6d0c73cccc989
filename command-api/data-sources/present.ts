import type { DataSource as Presented } from '../../contracts/data-sources.ts';
import { DEFAULT_DATA_SOURCE } from '../../contracts/reports.ts';
import type { Core } from '../../core/core.ts';
import { defaultSourceName, storedUrls } from '../../core/data-sources/warehouses.ts';
import type { DataSource } from '../../domain/data-sources.ts';
import { checkUrl, redactUrl } from '../../warehouse/url.ts';

function shown(
  urls: { url?: string; uploadUrl?: string } | null,
): Pick<Presented, 'url' | 'uploadUrl'> {
  return {
    url: urls?.url ? redactUrl(urls.url) : null,
    uploadUrl: urls?.uploadUrl ? redactUrl(urls.uploadUrl) : null,
  };
}

export function presentDefault({ config }: Core): Presented {
  const { warehouse } = config;
  const server = 'url' in warehouse ? warehouse : null;
  return {
    id: DEFAULT_DATA_SOURCE,
    name: defaultSourceName(config),
    dialect: server ? checkUrl(server.url, true) : 'sqlite',
    ...shown(server),
    builtIn: true,
    createdAt: null,
    version: 1,
  };
}

export async function presentDataSource(core: Core, source: DataSource): Promise<Presented> {
  const { id, definition, createdAt, version } = source;
  const urls = shown(await storedUrls(core, source));
  return {
    id,
    name: definition.name,
    dialect: definition.dialect,
    ...urls,
    builtIn: false,
    createdAt,
    version,
  };
}
