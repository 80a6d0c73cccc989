import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RowChunk, RowStream } from '../../contracts/rows.ts';
import type { Driver, QueryScope } from '../driver.ts';
import { QueryError } from '../errors.ts';
import type { QueryRequest, Warehouse } from '../port.ts';
import { checkColumnNames, checkResultSize, tooSlow } from './limits.ts';
import { namingOddCharacters } from './odd-characters.ts';

const LF = 10;

/** Holds every dialect's queries to the same limits, and frees what they use however they end. */
export function createSupervisor(driver: Driver): Pick<Warehouse, 'query' | 'close'> {
  const running = new Set<Lifetime>();

  async function query(request: QueryRequest): Promise<RowStream> {
    const lifetime = startLifetime(request);
    try {
      lifetime.onEnd(() => void running.delete(lifetime));
      running.add(lifetime);
      const { columns, chunks } = await lifetime.during(() => driver.startQuery(request, lifetime));
      checkColumnNames(columns);
      const source = limited(chunks[Symbol.asyncIterator](), request, lifetime);
      // A generator that is left before its first step never runs its `finally`.
      const iterator: AsyncIterator<RowChunk> = {
        next: () => source.next(),
        return: () => lifetime.end().then(() => source.return()),
      };
      return { columns, chunks: { [Symbol.asyncIterator]: () => iterator } };
    } catch (error) {
      await lifetime.end();
      throw namingOddCharacters(error, request.sql, driver.dialect);
    }
  }

  async function close(): Promise<void> {
    await Promise.all([...running].map((lifetime) => lifetime.end()));
  }

  return { query, close };
}

async function* limited(
  source: AsyncIterator<RowChunk>,
  { limits, firstRows = Infinity }: QueryRequest,
  lifetime: Lifetime,
): AsyncGenerator<RowChunk, void> {
  let rows = 0;
  let bytes = 0;
  try {
    while (rows < firstRows) {
      const step = await lifetime.during(() => source.next());
      if (step.done) return;
      const chunk = firstRowsOf(step.value, firstRows - rows);
      rows += chunk.rows;
      bytes += chunk.bytes.length;
      checkResultSize(rows, bytes, limits);
      yield chunk;
      // A fast database would otherwise keep other requests from the event loop.
      await nextTurn();
    }
  } finally {
    await lifetime.end();
  }
}

function firstRowsOf(chunk: RowChunk, rows: number): RowChunk {
  if (chunk.rows <= rows) return chunk;
  let end = 0;
  for (let row = 0; row < rows; row++) end = chunk.bytes.indexOf(LF, end) + 1;
  return { bytes: chunk.bytes.subarray(0, end), rows };
}

interface Lifetime extends QueryScope {
  /** Runs one step, and throws as soon as the query is cancelled or out of time. */
  during<T>(step: () => Promise<T>): Promise<T>;
  /** Frees everything, once. Any later step throws. */
  end(): Promise<void>;
}

const MAX_TIMER_MS = 2 ** 31 - 1;

function startLifetime({ signal, limits }: QueryRequest): Lifetime {
  const releases: (() => Promise<void> | void)[] = [];
  let reason: QueryError | undefined;
  let interrupt: ((reason: QueryError) => void) | undefined;
  let released: Promise<unknown> | undefined;

  async function end(why?: QueryError): Promise<void> {
    reason ??= why ?? new QueryError('cancelled', 'The query was cancelled');
    interrupt?.(reason);
    clearTimeout(deadline);
    signal?.removeEventListener('abort', cancel);
    released ??= Promise.allSettled(releases.map(async (release) => release()));
    await released;
  }

  const cancel = (): void => void end();
  const deadlineMs = Math.min(limits.maxQuerySeconds * 1000, MAX_TIMER_MS);
  const deadline = setTimeout(() => void end(tooSlow(limits)), deadlineMs);
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();

  return {
    end: () => end(),
    onEnd(release) {
      if (!reason) return void releases.push(release);
      void Promise.allSettled([release()]);
      throw reason;
    },
    // Promise.race against one long-lived promise would keep every chunk in memory.
    during: (step) =>
      new Promise((resolve, reject) => {
        if (reason) return reject(reason);
        interrupt = reject;
        step().then(resolve, reject);
      }),
  };
}
