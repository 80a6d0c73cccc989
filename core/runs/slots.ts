import { busy } from '../../contracts/errors.ts';
import type { Limits } from '../../contracts/limits.ts';
import { QueryError } from '../../warehouse/errors.ts';
import { createQuota, type Release } from '../runtime/quota.ts';

export interface QueryOrigin {
  /** Who asked for it. Left out for what a schedule calls for. */
  userId?: string;
  dataSourceId: string;
}

export interface QuerySlots {
  /** Takes one of a user's places for queries that wait or run, or refuses with 429. */
  takePlace(userId: string): Release;
  /** Runs a query when its turn comes. It stops waiting when `signal` aborts. */
  run<T>(origin: QueryOrigin, signal: AbortSignal, query: () => Promise<T>): Promise<T>;
}

/** Each user's queries have a queue of their own, and so have the scheduled ones on each source. */
export function queueOf({ userId, dataSourceId }: QueryOrigin): string {
  return userId === undefined ? `schedules/${dataSourceId}` : `user/${userId}`;
}

/**
 * Each queue has `maxConcurrentQueries` slots, and all users together twice that. So neither one
 * person's endless queries nor one slow database holds up the other scheduled mail.
 */
export function querySlots({ maxConcurrentQueries, maxWaitingRuns }: Limits): QuerySlots {
  const places = createQuota({ share: maxWaitingRuns, total: 4 * maxWaitingRuns });
  const forUsers = createQuota({ share: maxConcurrentQueries, total: 2 * maxConcurrentQueries });
  const forSchedules = createQuota({ share: maxConcurrentQueries, total: Infinity });

  return {
    takePlace(userId) {
      const release = places.takeNow(userId, 1);
      if (release) return release;
      throw busy(
        `Too many runs are unfinished: the limit is ${maxWaitingRuns} for each user, and four times that in all (MAX_WAITING_RUNS).`,
      );
    },
    async run(origin, signal, query) {
      const slots = origin.userId === undefined ? forSchedules : forUsers;
      const release = await slots.take(queueOf(origin), 1, signal);
      if (!release) throw new QueryError('cancelled', 'The query was cancelled');
      try {
        return await query();
      } finally {
        release();
      }
    },
  };
}
