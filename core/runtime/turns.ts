import { Unavailable } from '../../contracts/errors.ts';

export type InTurn = <T>(key: string, work: () => Promise<T>) => Promise<T>;

/** Runs work one at a time for each key, in this process. */
export function inTurns(): InTurn {
  const queues = new Map<string, Promise<unknown>>();
  return async (key, work) => {
    const turn = (queues.get(key) ?? Promise.resolve()).then(work, (error: unknown) => {
      // Waiting out the same outage in turn would multiply the time until each caller hears of it.
      if (error instanceof Unavailable) throw error;
      return work();
    });
    queues.set(key, turn);
    try {
      return await turn;
    } finally {
      if (queues.get(key) === turn) queues.delete(key);
    }
  };
}
