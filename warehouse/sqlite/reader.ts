import { QueryError } from '../errors.ts';
import { type Child, startChild } from '../processes/child-process.ts';
import { type ChildPool, createChildPool } from '../processes/pool.ts';
import { unreachable } from '../unreachable.ts';
import type { Order, Reply } from './child.ts';

const MAX_MEMORY_MB = 512;
const IDLE_MS = 5000;

/** A child process that runs one query at a time. */
export type Reader = Child<Order, Reply>;
export type ReaderPool = ChildPool<Reader>;

export function createReaderPool(): ReaderPool {
  return createChildPool(IDLE_MS);
}

export function startReader(): Reader {
  return startChild({
    entry: new URL('./child', import.meta.url),
    maxBytes: MAX_MEMORY_MB * 1024 * 1024,
    died: ({ outOfMemory, detail }) =>
      outOfMemory
        ? new QueryError('size_limit', `The query needs more than ${MAX_MEMORY_MB} MB of memory`)
        : unreachable(detail),
  });
}
