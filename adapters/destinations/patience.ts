import { temporary } from './failures.ts';
import { DestinationError } from './port.ts';

/** What ends a wait. */
export interface Bounds {
  /** How long the other side may make no progress. */
  patienceMs: number;
  signals: AbortSignal[];
}

/** Patience is counted in steps, so that a stall of our own process uses up only one of them. */
const STEP_MS = 250;

/**
 * Gives the outcome of `start`, or a temporary error once a signal aborts or patience runs out.
 * Calling `progressed` renews the patience. Work that is given up on is the caller's to end.
 */
export async function patiently<T>(
  { patienceMs, signals }: Bounds,
  start: (progressed: () => void) => Promise<T>,
): Promise<T> {
  const { promise: givenUp, giveUp } = rejection();
  const onAbort = (): void => giveUp(stoppedBy(signals));
  if (signals.some((signal) => signal.aborted)) throw stoppedBy(signals);

  let leftMs = patienceMs;
  const timer = setInterval(() => {
    leftMs -= STEP_MS;
    if (leftMs > 0) return;
    giveUp(temporary(`The destination did not answer within ${patienceMs / 1000} s`));
  }, STEP_MS);
  for (const signal of signals) signal.addEventListener('abort', onAbort);
  try {
    return await Promise.race([givenUp, start(() => (leftMs = patienceMs))]);
  } finally {
    clearInterval(timer);
    for (const signal of signals) signal.removeEventListener('abort', onAbort);
  }
}

/** For clearing up after a failure: also when the transfer was stopped, but only briefly. */
export function briefly(patienceMs: number): Bounds {
  return { patienceMs: Math.min(patienceMs, 3000), signals: [] };
}

function stoppedBy(signals: AbortSignal[]): DestinationError {
  const reason: unknown = signals.find((signal) => signal.aborted)?.reason;
  return reason instanceof DestinationError ? reason : temporary('The transfer was stopped');
}

function rejection(): { promise: Promise<never>; giveUp(error: Error): void } {
  let giveUp: (error: Error) => void = () => {};
  const promise = new Promise<never>((_resolve, reject) => (giveUp = reject));
  return { promise, giveUp };
}
