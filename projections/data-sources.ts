import { dataSourceEvents } from '../contracts/data-sources.ts';
import { type DataSource, dataSourceDecider } from '../core/data-sources.ts';
import { isOneOf, type Projection } from './engine/projection.ts';

export const dataSources: Projection<DataSource> = {
  name: 'dataSources',
  version: 1,
  indexes: [],
  changes(event) {
    if (!isOneOf(dataSourceEvents, event)) return [];
    return [
      {
        id: event.data.dataSourceId,
        apply: (source) => dataSourceDecider.evolve(source ?? null, event) ?? undefined,
      },
    ];
  },
};
