import { dataSourceEvents } from '../contracts/data-sources.ts';
import type { Authoring } from '../contracts/folders.ts';
import { DEFAULT_DATA_SOURCE } from '../contracts/reports.ts';
import { defaultDialect, defaultSourceName } from '../core/data-sources/warehouses.ts';
import { type DataSource, dataSourceDecider } from '../domain/data-sources.ts';
import { matching, NOT_DELETED } from './engine/conditions.ts';
import { evolving, isOneOf, type Projection } from './engine/projection.ts';
import type { CoreWithModels, ReadModels } from './engine/read-models.ts';
import { reports } from './reports.ts';
import { uploads } from './uploads.ts';

export const dataSources: Projection<DataSource> = {
  name: 'dataSources',
  version: 1,
  indexes: [],
  changes(event) {
    if (!isOneOf(dataSourceEvents, event)) return [];
    return evolving(event.data.dataSourceId, dataSourceDecider, event, (source) => source);
  },
};

/** Every data source, the default first, without what its URLs say. */
export async function sourceNames({
  models,
  config,
}: CoreWithModels): Promise<Authoring['dataSources']> {
  const added = await models.find(dataSources, { where: [NOT_DELETED] });
  return [
    { id: DEFAULT_DATA_SOURCE, name: defaultSourceName(config), dialect: defaultDialect(config) },
    ...added.map(({ id, definition: { name, dialect } }) => ({ id, name, dialect })),
  ];
}

/** The names of some reports and upload configurations on a source. None only if it has none. */
export async function namesUsing(models: ReadModels, dataSourceId: string): Promise<string[]> {
  await models.current();
  const query = { where: matching({ deleted: false, dataSourceId }), limit: 5 };
  const found = [...(await models.find(reports, query)), ...(await models.find(uploads, query))];
  return found.map(({ definition }) => definition.name);
}
