import {
  createDataSource,
  databaseSchema,
  type DataSource as Presented,
  dataSource,
  dataSourceTest,
  updateDataSource,
} from '../../contracts/data-sources.ts';
import { conflict, notFound } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import { DEFAULT_DATA_SOURCE } from '../../contracts/reports.ts';
import type { Core } from '../../core/core.ts';
import {
  addDataSource,
  editDataSource,
  removeDataSource,
} from '../../core/data-sources/commands.ts';
import { schemaOf, testDataSource } from '../../core/data-sources/inspect.ts';
import {
  defaultDialect,
  defaultSourceName,
  loadDataSource,
  storedUrls,
} from '../../core/data-sources/warehouses.ts';
import type { DataSource } from '../../domain/data-sources.ts';
import { dataSources, namesUsing } from '../../projections/data-sources.ts';
import { NOT_DELETED } from '../../projections/engine/conditions.ts';
import { redactUrl } from '../../warehouse/url.ts';
import { requires } from '../http/guards.ts';
import { listAnswer, listQuery, pageOf } from '../http/lists.ts';
import { type Guard, route, type Route } from '../http/route.ts';

function shown(
  urls: { url?: string; uploadUrl?: string } | null,
): Pick<Presented, 'url' | 'uploadUrl'> {
  return {
    url: urls?.url ? redactUrl(urls.url) : null,
    uploadUrl: urls?.uploadUrl ? redactUrl(urls.uploadUrl) : null,
  };
}

function presentDefault({ config }: Core): Presented {
  const { warehouse } = config;
  const server = 'url' in warehouse ? warehouse : null;
  return {
    id: DEFAULT_DATA_SOURCE,
    name: defaultSourceName(config),
    dialect: defaultDialect(config),
    ...shown(server),
    builtIn: true,
    createdAt: null,
    version: 1,
  };
}

async function presentDataSource(core: Core, source: DataSource): Promise<Presented> {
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

const path = '/api/admin/data-sources';
const allow = requires('manageDataSources');

/** Gives `null` for the source `default`, which has no stream. */
const onSource: Guard<DataSource | null> = {
  who: allow.who,
  async check(asking) {
    await allow.check(asking);
    if (asking.id === DEFAULT_DATA_SOURCE) return null;
    const source = await loadDataSource(asking.api, asking.id);
    if (!source) throw notFound('Data source');
    return source;
  },
};

function added(source: DataSource | null): DataSource {
  if (!source)
    throw conflict(
      'built_in',
      'The default data source is set by WAREHOUSE_URL, and cannot be changed here.',
    );
  return source;
}

export const dataSourceRoutes: Route[] = [
  route(`GET ${path}`, {
    summary: 'List data sources',
    allow,
    query: listQuery({ filter: {}, sorts: { createdAt: 'createdAt', name: 'name' } }),
    answer: listOf('dataSources', dataSource),
    async handle(request) {
      const { api, query } = request;
      const stored = await api.models.find(dataSources, { where: [NOT_DELETED] });
      const all = [
        presentDefault(api),
        ...(await Promise.all(stored.map((source) => presentDataSource(api, source)))),
      ];
      return listAnswer(
        request,
        'dataSources',
        pageOf(all, query, ({ name }) => [name]),
      );
    },
  }),

  route(`POST ${path}`, {
    summary: 'Add a data source',
    allow,
    body: createDataSource,
    status: 201,
    answer: dataSource,
    handle: async ({ api, body, cause }) =>
      presentDataSource(api, await addDataSource(api, body, cause)),
  }),

  route(`GET ${path}/:id`, {
    summary: 'Read a data source',
    allow: onSource,
    answer: dataSource,
    handle: ({ api, subject }) => (subject ? presentDataSource(api, subject) : presentDefault(api)),
  }),

  route(`PUT ${path}/:id`, {
    summary: 'Change a data source',
    allow: onSource,
    body: updateDataSource,
    answer: dataSource,
    handle: async ({ api, subject, body, cause }) =>
      presentDataSource(api, await editDataSource(api, added(subject), body, cause)),
  }),

  route(`DELETE ${path}/:id`, {
    summary: 'Remove a data source',
    allow: onSource,
    answer: dataSource,
    async handle({ api, subject, cause }) {
      const source = added(subject);
      // Its URLs are erased with it, so they are read first.
      const removed = await presentDataSource(api, source);
      await removeDataSource(api, source, await namesUsing(api.models, source.id), cause);
      return removed;
    },
  }),

  route(`POST ${path}/:id/test`, {
    summary: 'Test a data source',
    allow: onSource,
    answer: dataSourceTest,
    handle: ({ api, id }) => testDataSource(api, id),
  }),

  route(`GET ${path}/:id/schema`, {
    summary: "List a data source's tables",
    allow: onSource,
    answer: databaseSchema,
    handle: ({ api, id }) => schemaOf(api, id),
  }),
];
