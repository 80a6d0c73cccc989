import { reachable, request } from './request.ts';

const PROBE_TIMEOUT_MS = 10_000;

/** Asks the server for something cheap, which updates `reachable`. */
export async function probeServer(): Promise<boolean> {
  await request('GET', '/config', undefined, AbortSignal.timeout(PROBE_TIMEOUT_MS)).catch(
    () => undefined,
  );
  return reachable.get();
}

export function whenReachable(): Promise<void> {
  return new Promise((resolve) => {
    const stop = reachable.subscribe(() => {
      if (!reachable.get()) return;
      stop();
      resolve();
    });
  });
}
