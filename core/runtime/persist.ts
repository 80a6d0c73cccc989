import { Refusal, Unavailable } from '../../contracts/errors.ts';
import { pause, type Tasks } from './tasks.ts';

const RETRY_MS = 1000;

/** Tries a write again while a store is away or its disk is full, until the process must end. */
export async function persistently<T>({ overdue }: Tasks, write: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await write();
    } catch (error) {
      const mayPass =
        error instanceof Unavailable || (error instanceof Refusal && error.status === 507);
      if (!mayPass || overdue.aborted) throw error;
      await pause(RETRY_MS, overdue);
    }
  }
}
