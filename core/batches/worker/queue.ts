import { Refusal } from '../../../contracts/errors.ts';

const MB = 1024 * 1024;
/** Each waiting job holds its file in memory. */
const MAX_WAITING_BYTES = 200 * MB;

export interface Queue {
  /** Runs work once fewer than `width` others run. Refuses it if too much is waiting already. */
  run<T>(width: number, bytes: number, work: () => Promise<T>): Promise<T>;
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
    async run(width, bytes, work) {
      if (running < width) running++;
      else await turn(Math.max(bytes, MB));
      try {
        return await work();
      } finally {
        const next = waiting.shift();
        if (next) next.start();
        else running--;
      }
    },
  };
}
