import { messageOf } from '../../contracts/errors.ts';
import { QueryError, type QueryFailure } from '../errors.ts';
import { serve } from '../processes/serve.ts';
import { read, type ReadJob, type ReadStep } from './read.ts';
import { systemZone } from './system-zone.ts';

/** The parent sends a job, and then asks for one step after another. */
export type Order = ReadJob | 'next';
export type Reply = ReadStep | { done: true } | { failure: QueryFailure; message: string };

let steps: Generator<ReadStep, void> | undefined;

function answer(order: Order): Reply {
  try {
    if (order !== 'next') {
      // SQLite's 'localtime' then means the report's zone, not the server's.
      process.env.TZ = systemZone(order.timeZone);
      steps = read(order);
    }
    return steps?.next().value ?? { done: true };
  } catch (error) {
    return { failure: error instanceof QueryError ? error.kind : 'sql', message: messageOf(error) };
  }
}

serve(answer);
