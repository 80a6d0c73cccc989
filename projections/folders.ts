import type { RecordedEvent } from '../contracts/events.ts';
import type { ResourceType } from '../contracts/grants.ts';
import type { Change } from './engine/projection.ts';

/** Lists filter on it. What a folder lets someone see is never read from here. */
export interface Filed {
  folderId: string | null;
}

/** Keeps the `folderId` of the records of these types. An item is moved only once it exists. */
export function filing<T extends Filed>(event: RecordedEvent, types: ResourceType[]): Change<T>[] {
  if (event.type !== 'ItemMoved' || !types.some((type) => type === event.data.resourceType))
    return [];
  const folderId = event.data.to?.id ?? null;
  return [{ id: event.data.resourceId, apply: (record) => record && { ...record, folderId } }];
}
