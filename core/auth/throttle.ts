import { Refusal } from '../../contracts/errors.ts';
import type { Core } from '../core.ts';

export interface Throttle {
  /** Plural, for the message: `failed sign-ins`. */
  what: string;
  most: number;
  /** Whose attempts are counted. It is stored only as a keyed hash. */
  key: string[];
}

/**
 * Five hex digits of a keyed hash name a counter, so there are at most 1,048,576 however many
 * clients come. Two that share one by chance are throttled sooner, and nobody can arrange that.
 */
function counterOf({ keys }: Core, { what, key }: Throttle): string {
  return keys.sign('throttle', what, ...key).slice(0, 5);
}

/** Counts `by` more attempts, and gives those in this window. */
export function countAttempts(
  core: Core,
  throttle: Throttle,
  by: number,
): Promise<{ count: number; resetsInMs: number }> {
  const windowMs = core.config.limits.throttleWindowMinutes * 60_000;
  return core.state.increment(counterOf(core, throttle), windowMs, by);
}

export async function attemptsSoFar(core: Core, throttle: Throttle): Promise<number> {
  return (await core.state.counter(counterOf(core, throttle)))?.count ?? 0;
}

function throttled({ what, most }: Throttle, resetsInMs: number): Refusal {
  const minutes = Math.max(1, Math.ceil(resetsInMs / 60_000));
  const message = `Too many ${what} (the limit is ${most}). Please try again in ${minutes} minute${minutes > 1 ? 's' : ''}.`;
  return new Refusal(429, 'throttled', message, {
    details: { retryAfterSeconds: Math.ceil(resetsInMs / 1000) },
  });
}

/** The refusal of a further attempt, if none is left. It writes nothing. */
export async function refusalIfSpent(core: Core, throttle: Throttle): Promise<Refusal | null> {
  const counter = await core.state.counter(counterOf(core, throttle));
  return counter && counter.count >= throttle.most ? throttled(throttle, counter.resetsInMs) : null;
}

/** Counts an attempt, and refuses one that is over the limit. */
export async function spendAttempt(core: Core, throttle: Throttle): Promise<void> {
  const refusal = await refusalIfSpent(core, throttle);
  if (refusal) throw refusal;
  const { count, resetsInMs } = await countAttempts(core, throttle, 1);
  if (count > throttle.most) throw throttled(throttle, resetsInMs);
}
