import { dataSourceEvents } from '../contracts/data-sources.ts';
import { type DataSource, dataSourceDecider } from '../domain/data-sources.ts';
import { matching } from './engine/conditions.ts';
import { evolving, isOneOf, type Projection } from './engine/projection.ts';
import type { ReadModels } from './engine/read-models.ts';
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

/** The names of some reports and upload configurations on a source. None only if it has none. */
export async function namesUsing(models: ReadModels, dataSourceId: string): Promise<string[]> {
  await models.current();
  const query = { where: matching({ deleted: false, dataSourceId }), limit: 5 };
  const found = [...(await models.find(reports, query)), ...(await models.find(uploads, query))];
  return found.map(({ definition }) => definition.name);
}
