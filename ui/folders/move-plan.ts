import type { UseQueryOptions } from '@tanstack/react-query';
import type { DataProvider } from 'react-admin';
import type { Folder } from '../../contracts/folders.ts';
import type { Grant } from '../../contracts/grants.ts';
import { allRecords } from '../lists/all-records.ts';
import { accessChange, type AccessChange } from './access-change.ts';
import { grouped } from './grouped.ts';
import { asFiled, type Filed, isOpen, ITEM_RESOURCES, type Items } from './items.ts';

/** Keeps a request's address within what proxies take. */
const IDS_PER_REQUEST = 50;

/** What a move would do, by what the server says now. */
export interface MovePlan extends AccessChange {
  /** Those of the items that still exist. */
  records: Filed[];
}

/** The items may have been moved, restricted or deleted since they were selected. */
async function reload(dataProvider: DataProvider, { type, records }: Items): Promise<Filed[]> {
  const found: Filed[] = [];
  for (let start = 0; start < records.length; start += IDS_PER_REQUEST) {
    const filter = { id: records.slice(start, start + IDS_PER_REQUEST).map(({ id }) => id) };
    const part = await allRecords<Filed | Folder>(dataProvider, ITEM_RESOURCES[type], { filter });
    found.push(...part.map(asFiled));
  }
  return found;
}

async function grantsOn(dataProvider: DataProvider, folderId: string | null): Promise<Grant[]> {
  if (folderId === null) return [];
  const meta = { resourceType: 'folder', resourceId: folderId };
  return allRecords<Grant>(dataProvider, 'shares', { meta });
}

/** A new folder has no grants yet, so the plan for one is that for the folder which it is made in. */
export function movePlanQuery(
  dataProvider: DataProvider,
  items: Items,
  folderId: string | null,
): UseQueryOptions<MovePlan> {
  return {
    queryKey: ['move-plan', items.records.map(({ id }) => id), folderId],
    gcTime: 0,
    async queryFn() {
      const records = await reload(dataProvider, items);
      const guarded = records.filter((record) => !isOpen(record));
      const sources = await Promise.all(
        [...grouped(guarded, (record) => record.folderId)].map(async ([from, leaving]) => ({
          count: leaving.length,
          grants: await grantsOn(dataProvider, from),
        })),
      );
      return { records, ...accessChange(sources, await grantsOn(dataProvider, folderId)) };
    },
  };
}
