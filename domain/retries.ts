import { CLOCK } from '../contracts/limits.ts';

const FIRST_WAIT_MS = 10_000;
export const LONGEST_WAIT_MS = 30 * 60_000;
const PATIENCE_MS = 24 * 60 * 60_000;

/**
 * When to try again something that has failed since `since`, or `null` after a day of it. The wait
 * is half the time gone by, so it needs no count of attempts. A clock in doubt cannot tell that a day
 * is over.
 */
export function nextTry(since: string, at: string, clockInDoubt = false): string | null {
  const elapsed = Date.parse(at) - Date.parse(since);
  if (elapsed >= PATIENCE_MS && !clockInDoubt) return null;
  const wait = Math.min(Math.max(Math.abs(elapsed) / 2, FIRST_WAIT_MS), LONGEST_WAIT_MS);
  return new Date(Date.parse(at) + wait).toISOString();
}

/** No wait that began by `at` ends later than this. One that does was set by a clock that was ahead. */
export function latestTry(at: string): string {
  return new Date(Date.parse(at) + LONGEST_WAIT_MS + CLOCK.toleranceMs).toISOString();
}
