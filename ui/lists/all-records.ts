import type { DataProvider, GetListParams, RaRecord } from 'react-admin';
import { MAX_PAGE_SIZE } from '../../contracts/limits.ts';

/** Every record of a list, however many pages that takes. */
export async function allRecords<T extends RaRecord>(
  dataProvider: DataProvider,
  resource: string,
  { filter = {}, meta }: Pick<GetListParams, 'filter' | 'meta'> = {},
): Promise<T[]> {
  const found = new Map<T['id'], T>();
  for (let page = 1; ; page++) {
    const { data, total = 0 } = await dataProvider.getList<T>(resource, {
      filter,
      meta,
      sort: { field: 'id', order: 'ASC' },
      pagination: { page, perPage: MAX_PAGE_SIZE },
    });
    for (const record of data) found.set(record.id, record);
    if (page * MAX_PAGE_SIZE >= total) return [...found.values()];
  }
}
