// The threads that arrange rows. Threads, unlike processes, can share a file that has no name.
import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Refusal } from '../../contracts/errors.ts';
import type { RowChunk, RowStream } from '../../contracts/rows.ts';
import type { Index } from './blocks.ts';
import type { Job, Reply } from './worker.ts';

export interface GridThreads {
  /** When it ends, in whatever way, the thread no longer touches the files. Callers limit how many run. */
  run(source: RowStream, job: Omit<Job, 'columns'>, signal: AbortSignal): Promise<Index>;
  close(): Promise<void>;
}

const EXTENSION = extname(import.meta.url);
const IDLE_MS = 30_000;
const HEAP_MB = 512;

/** `--import tsx` registers itself on the main thread only, so a worker has to ask for it. */
function typeScriptLoader(): string {
  const api = import.meta.resolve('tsx/esm/api');
  const source = `import { register } from ${JSON.stringify(api)}; register();`;
  return `data:text/javascript,${encodeURIComponent(source)}`;
}

function startThread(): Worker {
  const worker = new Worker(new URL(`./worker${EXTENSION}`, import.meta.url), {
    execArgv: EXTENSION === '.ts' ? ['--import', typeScriptLoader()] : [],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  // A job hears of its own thread's failure. One that comes later must not end the server.
  return worker.on('error', () => {});
}

function lost(cause: unknown): Refusal {
  if ((cause as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY') {
    const message = `These rows are too wide to be sorted or filtered in ${HEAP_MB} MB of memory.`;
    return new Refusal(413, 'too_large', message);
  }
  const message = 'The thread that sorts and filters stopped unexpectedly. Please try again.';
  return Object.assign(new Refusal(503, 'unavailable', message), { cause });
}

/** Reads each chunk while the thread works on the one before. */
async function converse(
  worker: Worker,
  job: Job,
  chunks: AsyncIterator<RowChunk>,
  signal: AbortSignal,
): Promise<Index> {
  worker.postMessage(job);
  for (;;) {
    const replied = once(worker, 'message', { signal }).catch((error: unknown) => {
      throw signal.aborted ? signal.reason : lost(error);
    });
    const [[reply], next] = await Promise.all([replied as Promise<[Reply]>, chunks.next()]);
    if ('index' in reply) return reply.index;
    if ('refusal' in reply) throw new Refusal(...reply.refusal);
    if ('fault' in reply) throw new Error(`Arranging the rows failed: ${reply.fault}`);
    if (next.done) {
      worker.postMessage(null);
      continue;
    }
    const bytes = new Uint8Array(next.value.bytes);
    worker.postMessage({ bytes, rows: next.value.rows }, [bytes.buffer]);
  }
}

export function gridThreads(): GridThreads {
  const idle = new Map<Worker, NodeJS.Timeout>();

  function withdraw(worker: Worker): Worker {
    clearTimeout(idle.get(worker));
    idle.delete(worker);
    worker.ref();
    return worker;
  }

  return {
    async run({ columns: given, chunks }, job, signal) {
      // A pivot's columns have functions, which cannot be sent to a thread.
      const columns = given.map(({ name, type }) => ({ name, type }));
      const source = chunks[Symbol.asyncIterator]();
      let worker = [...idle.keys()].at(-1);
      try {
        const own = (worker = worker ? withdraw(worker) : startThread());
        const index = await converse(own, { ...job, columns }, source, signal);
        own.unref();
        idle.set(own, setTimeout(() => void withdraw(own).terminate(), IDLE_MS).unref());
        return index;
      } catch (error) {
        await Promise.allSettled([worker?.terminate(), source.return?.()]);
        throw error;
      }
    },
    async close() {
      await Promise.all([...idle.keys()].map((worker) => withdraw(worker).terminate()));
    },
  };
}
