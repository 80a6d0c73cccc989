import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Piscina } from 'piscina';
import { runTask, type Inputs, type Outputs, type TaskName } from './tasks.ts';

/** Up to this many bytes convert in a few milliseconds, far less than a worker takes to start. */
const INLINE_BYTES = 64 * 1024;
const IDLE_MS = 5_000;
const EXTENSION = extname(import.meta.url);

export const WORKERS = Math.min(availableParallelism(), 4);

let pool: Piscina | undefined;

/**
 * Converts one batch. A large one goes to the pool and takes `input.bytes` with it. The queue
 * needs no limit of its own, because each export has only a few batches under way.
 */
export async function convert<Name extends TaskName>(
  name: Name,
  input: Inputs[Name],
): Promise<Outputs[Name]> {
  if (input.bytes.length <= INLINE_BYTES) return runTask(name, input);
  pool ??= startPool();
  return pool.run({ name, input }, { transferList: [input.bytes.buffer] as never });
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
    recordTiming: false,
    // Frequent small collections free the batches' buffers before they pile up.
    resourceLimits: { maxYoungGenerationSizeMb: 2 },
  });
  // A worker that fails while it has a task rejects that task; an idle one is just replaced.
  started.on('error', () => undefined);
  return started;
}

/** `--import tsx` registers itself on the main thread only, so a worker has to ask for it. */
function typeScriptLoader(): string {
  const api = pathToFileURL(createRequire(import.meta.url).resolve('tsx/esm/api')).href;
  const source = `import tsx from ${JSON.stringify(api)}; tsx.register();`;
  return `data:text/javascript,${encodeURIComponent(source)}`;
}
