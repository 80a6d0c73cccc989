const FIRST_WAIT_MS = 10_000;
const LONGEST_WAIT_MS = 30 * 60_000;
const PATIENCE_MS = 24 * 60 * 60_000;

/**
 * When to try again something that has failed since `since`, or `null` after a day of it. The wait
 * is half the time gone by, so it needs no count of attempts.
 */
export function nextTry(since: string, at: string): string | null {
  const elapsed = Date.parse(at) - Date.parse(since);
  if (elapsed >= PATIENCE_MS) return null;
  const wait = Math.min(Math.max(elapsed / 2, FIRST_WAIT_MS), LONGEST_WAIT_MS);
  return new Date(Date.parse(at) + wait).toISOString();
}
