import { Refusal } from '../../../contracts/errors.ts';
import type { Release } from '../../runtime/quota.ts';

const MB = 1024 * 1024;
/** Each waiting job holds its file in memory. */
const MAX_WAITING_BYTES = 200 * MB;

export interface Queue {
  /** Waits until fewer than `width` others are in. Refuses if too much is waiting already. */
  enter(width: number, bytes: number): Promise<Release>;
}

export function createQueue(): Queue {
  const waiting: { bytes: number; start(): void }[] = [];
  let running = 0;

  function turn(bytes: number): Promise<void> {
    if (waiting.reduce((sum, job) => sum + job.bytes, bytes) > MAX_WAITING_BYTES) {
      const message = 'Too many files are waiting to be read. Please try again shortly.';
      throw new Refusal(429, 'busy', message, { details: { retryAfterSeconds: 10 } });
    }
    return new Promise((start) => waiting.push({ bytes, start }));
  }

  return {
    async enter(width, bytes) {
      if (running < width) running++;
      else await turn(Math.max(bytes, MB));
      return () => {
        const next = waiting.shift();
        if (next) next.start();
        else running--;
      };
    },
  };
}
