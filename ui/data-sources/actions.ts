import type { DataSourceTest } from '../../contracts/data-sources.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

/** The data provider's method for data sources. */
export const dataSourceActions = {
  testDataSource: (id: string): Promise<DataSourceTest> =>
    request('POST', `${apiPath('data-sources', id)}/test`, undefined, { isSlow: true }),
};
