import { CLOCK } from '../../contracts/limits.ts';
import { SEAL_STREAM } from '../../contracts/seals.ts';
import type { Core } from '../core.ts';
import { META } from '../installation.ts';

const SIGHTING = 'clock';
const JUMP = 'clock-jump';

type Stores = Pick<Core, 'state' | 'log' | 'clock'>;

/** When a server last read the clock. Stores that do not say were last in use at their last seal. */
async function lastSighting({ state, log, clock }: Stores): Promise<number> {
  const kept = await state.get<number>(META, SIGHTING);
  if (kept !== null) return kept;
  const seal = await log.lastEvent(SEAL_STREAM);
  const at = seal && Date.parse((JSON.parse(seal.metadata) as { at: string }).at);
  return at ?? clock.now();
}

/** Starts a day of doubt, for a jump that a server has seen or found. */
export function doubtClock({ state, clock }: Stores): Promise<void> {
  return state.set(META, JUMP, clock.now());
}

/**
 * Whether the clock has jumped, or come out of a long silence, in the last day. A silence may be
 * downtime or a wrong clock, and only time tells which. Work that cannot be undone, such as deleting
 * by age, should wait while this is true. Each call is a sighting of the clock.
 */
export async function clockInDoubt(stores: Stores): Promise<boolean> {
  const last = await lastSighting(stores);
  const at = stores.clock.now();
  if (at < last - CLOCK.toleranceMs || at > last + CLOCK.leapMs) await doubtClock(stores);
  await stores.state.set(META, SIGHTING, at);
  const jumpedAt = await stores.state.get<number>(META, JUMP);
  return jumpedAt !== null && at - jumpedAt < CLOCK.doubtMs;
}
