import { messageOf } from '../../contracts/errors.ts';
import { QueryError, type QueryFailure } from '../errors.ts';
import { read, type ReadJob, type ReadStep } from './read.ts';
import { startWatchdog } from './watchdog.ts';

/** The parent sends a job, and then asks for one step after another. */
export type Order = ReadJob | 'next';
export type Reply = ReadStep | { done: true } | { failure: QueryFailure; message: string };

let steps: Generator<ReadStep, void> | undefined;

function answer(order: Order): Reply {
  try {
    if (order !== 'next') {
      // SQLite's 'localtime' then means the report's zone, not the server's.
      process.env.TZ = order.timeZone;
      steps = read(order);
    }
    return steps?.next().value ?? { done: true };
  } catch (error) {
    return { failure: error instanceof QueryError ? error.kind : 'sql', message: messageOf(error) };
  }
}

startWatchdog(Number(process.argv[2]));
// A signal to the whole process group must leave the parent time to finish its work.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
process.on('message', (order: Order) => process.send?.(answer(order)));
