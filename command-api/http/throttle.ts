import { Refusal } from '../../contracts/errors.ts';
import type { Core } from '../../core/core.ts';

export interface Throttle {
  /** Plural, for the message: `failed sign-ins`. */
  what: string;
  most: number;
  /** Whose attempts are counted. It is stored only as a keyed hash. */
  key: string[];
}

/** Counts `by` more attempts, and gives those in this window. */
export function countAttempts(
  { state, keys, config }: Core,
  { what, key }: Throttle,
  by: number,
): Promise<{ count: number; resetsInMs: number }> {
  return state.increment(
    keys.sign('throttle', what, ...key),
    config.limits.throttleWindowMinutes * 60_000,
    by,
  );
}

export function throttled({ what, most }: Throttle, resetsInMs: number): Refusal {
  const minutes = Math.max(1, Math.ceil(resetsInMs / 60_000));
  const message = `Too many ${what} (the limit is ${most}). Please try again in ${minutes} minute${minutes > 1 ? 's' : ''}.`;
  return new Refusal(429, 'throttled', message, {
    details: { retryAfterSeconds: Math.ceil(resetsInMs / 1000) },
  });
}

/** Counts an attempt, and refuses one that is over the limit. */
export async function spendAttempt(core: Core, throttle: Throttle): Promise<void> {
  const { count, resetsInMs } = await countAttempts(core, throttle, 1);
  if (count > throttle.most) throw throttled(throttle, resetsInMs);
}
