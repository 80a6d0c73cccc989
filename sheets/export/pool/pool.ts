import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { Piscina } from 'piscina';
import { Refusal } from '../../../contracts/errors.ts';
import { recycle } from '../batches.ts';
import { runTask, type Inputs, type Outputs, type TaskName } from './tasks.ts';

/** Up to this many bytes convert in a few milliseconds, far less than a worker takes to start. */
const INLINE_BYTES = 64 * 1024;
const IDLE_MS = 5_000;
const THREAD_LOST =
  'The thread that writes the file stopped or could not be started. Please try again.';
const EXTENSION = extname(import.meta.url);

export const WORKERS = Math.min(availableParallelism(), 3);

let pool: Piscina | undefined;
const failures = new WeakMap<Piscina, Error>();

/**
 * Converts one batch. A large one goes to a worker, and `input.bytes` is then no longer usable
 * here. The queue needs no limit of its own, because each export has only a few batches under way.
 */
export async function convert<Name extends TaskName>(
  name: Name,
  input: Inputs[Name],
): Promise<Outputs[Name]> {
  if (input.bytes.length <= INLINE_BYTES) return runTask(name, input);
  const answer = await inWorker(name, input);
  if ('error' in answer) throw answer.error;
  recycle(answer.inputBytes);
  return answer.output;
}

/** A thread that dies or cannot start is reported as an outage, and not as a fault in the rows. */
async function inWorker<Name extends TaskName>(
  name: Name,
  input: Inputs[Name],
): Promise<{ output: Outputs[Name]; inputBytes: Uint8Array } | { error: unknown }> {
  let workers: Piscina | undefined;
  try {
    workers = pool ??= startPool();
    const transferList = [input.bytes.buffer as ArrayBuffer];
    return await workers.run({ name, input }, { transferList });
  } catch (error) {
    const cause = (workers && failures.get(workers)) ?? error;
    // The pool would not replace the thread for the tasks that are queued already.
    if (pool === workers) void closeExportPool();
    throw Object.assign(new Refusal(503, 'unavailable', THREAD_LOST), { cause });
  }
}

/** Ends the workers. Exports that are using them fail, and a later one starts them again. */
export async function closeExportPool(): Promise<void> {
  const closing = pool;
  pool = undefined;
  await closing?.destroy();
}

function startPool(): Piscina {
  const started = new Piscina({
    filename: new URL(`./worker${EXTENSION}`, import.meta.url).href,
    execArgv: EXTENSION === '.ts' ? ['--import', typeScriptLoader()] : [],
    minThreads: 0,
    maxThreads: WORKERS,
    idleTimeout: IDLE_MS,
    // A task's objects die at once. Without this limit, each thread grows by 48 MB in a long export.
    resourceLimits: { maxYoungGenerationSizeMb: 2 },
    recordTiming: false,
  });
  // When a worker cannot start, the queue would wait for it for ever.
  started.on('error', (error: Error) => {
    failures.set(started, error);
    if (pool === started) void closeExportPool();
  });
  return started;
}

/** `--import tsx` registers itself on the main thread only, so a worker has to ask for it. */
function typeScriptLoader(): string {
  const api = import.meta.resolve('tsx/esm/api');
  const source = `import { register } from ${JSON.stringify(api)}; register();`;
  return `data:text/javascript,${encodeURIComponent(source)}`;
}
