import pLimit, { type LimitFunction } from 'p-limit';
import type { Limits } from '../../contracts/limits.ts';

/** Runs a query when its turn comes. Without a user, it is scheduled mail's. */
export type QuerySlots = <T>(userId: string | undefined, query: () => Promise<T>) => Promise<T>;

/**
 * Each user has `maxConcurrentQueries` slots, and all users together twice that. Mail has as many
 * of its own, so that one person's endless queries hold up neither the mail nor anyone else.
 */
export function querySlots({ maxConcurrentQueries }: Limits): QuerySlots {
  const mail = pLimit(maxConcurrentQueries);
  const everyone = pLimit(2 * maxConcurrentQueries);
  const users = new Map<string, LimitFunction>();
  return (userId, query) => {
    if (userId === undefined) return mail(query);
    const own = users.get(userId) ?? pLimit(maxConcurrentQueries);
    users.set(userId, own);
    return own(() => everyone(query));
  };
}
