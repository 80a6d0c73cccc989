import { setTimeout as sleep } from 'node:timers/promises';

/** How many milliseconds the work took. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function percentile(values: number[], share: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
  if (value === undefined) throw new Error('Nothing was measured');
  return value;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

/** Asks until there is an answer, and gives up after `limitMs`. */
export async function until<T>(
  what: string,
  ask: () => Promise<T | false>,
  { everyMs = 50, limitMs = 300_000 } = {},
): Promise<T> {
  const deadline = Date.now() + limitMs;
  while (Date.now() < deadline) {
    const answer = await ask();
    if (answer !== false) return answer;
    await sleep(everyMs);
  }
  throw new Error(`Gave up waiting for ${what}`);
}
