import { observable } from './observable.ts';

const PATIENCE_MS = 5000;
const PROBE_LIMIT_MS = 10_000;

/** Whether the latest request got an answer from the server. */
export const reachable = observable(true);

let probe: Promise<void> | undefined;

/** Asks the server for something cheap, and updates `reachable`. Callers share one request. */
export function probeServer(): Promise<void> {
  probe ??= fetch('/api/config', { cache: 'no-store', signal: AbortSignal.timeout(PROBE_LIMIT_MS) })
    .then(({ status }) => reachable.set(status < 500))
    .catch(() => reachable.set(false))
    .finally(() => (probe = undefined));
  return probe;
}

/** While `work` takes long, keeps checking that the server is there, to tell hung from busy. */
export function watchingServer<T>(work: Promise<T>): Promise<T> {
  const timer = setInterval(() => void probeServer(), PATIENCE_MS);
  return work.finally(() => clearInterval(timer));
}

export async function untilReachable(): Promise<void> {
  await probeServer();
  if (reachable.get()) return;
  await new Promise<void>((resolve) => {
    const stop = reachable.subscribe(() => {
      stop();
      resolve();
    });
  });
}
