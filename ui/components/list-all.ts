import type { DataProvider, GetListParams, RaRecord } from 'react-admin';
import { MAX_PAGE_SIZE } from '../../contracts/limits.ts';

/** Every record of a list, page after page. */
export async function listAll<T extends RaRecord>(
  dataProvider: DataProvider,
  resource: string,
  params: Omit<GetListParams, 'pagination'> = {},
): Promise<T[]> {
  const all = new Map<T['id'], T>();
  for (let page = 1; ; page++) {
    const { data, total = 0 } = await dataProvider.getList<T>(resource, {
      filter: {},
      ...params,
      pagination: { page, perPage: MAX_PAGE_SIZE },
    });
    for (const record of data) all.set(record.id, record);
    if (page * MAX_PAGE_SIZE >= total) return [...all.values()];
  }
}
