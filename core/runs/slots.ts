import pLimit from 'p-limit';
import type { Limits } from '../../contracts/limits.ts';
import { inLanes } from '../runtime/lanes.ts';

export interface QueryOrigin {
  /** Who asked for it. Left out for what a schedule calls for. */
  userId?: string;
  dataSourceId: string;
}

/** Runs a query when its turn comes. */
export type QuerySlots = <T>(origin: QueryOrigin, query: () => Promise<T>) => Promise<T>;

/** Queries wait for each other only within a lane: a user's, or the schedules' on a data source. */
export function laneOf({ userId, dataSourceId }: QueryOrigin): string {
  return userId === undefined ? `schedules/${dataSourceId}` : `user/${userId}`;
}

/**
 * Each lane has `maxConcurrentQueries` slots, and all users together twice that. So neither one
 * person's endless queries nor one slow database holds up the other scheduled mail.
 */
export function querySlots({ maxConcurrentQueries }: Limits): QuerySlots {
  const inLane = inLanes(maxConcurrentQueries);
  const allUsers = pLimit(2 * maxConcurrentQueries);
  return (origin, query) =>
    inLane(laneOf(origin), origin.userId === undefined ? query : () => allUsers(query));
}
