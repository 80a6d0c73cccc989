import { randomUUID } from 'node:crypto';
import type { AccessState } from '../../domain/access.ts';
import type { Account } from '../../domain/accounts.ts';
import type { Core } from '../core.ts';

// The throttle's counters decide who is refused. These records show that to admins, and undo it.

const LOCKOUTS = 'lockouts';
const LIFTS = 'lockout-lifts';
const KEEP_LIFT_MS = 30 * 24 * 60 * 60_000;

type Stores = Pick<Core, 'state' | 'clock'>;

interface Lockout {
  credentialId: string | null;
  until: string;
}

export interface Lift {
  /** Part of the key of the account's counters, so that each lift starts them afresh. */
  id: string;
  at: number;
}

function endOf(lockout: Lockout | null, account: Account | undefined): string | null {
  return lockout && lockout.credentialId === account?.credentialId ? lockout.until : null;
}

/** When the last of the account's lockouts ends, if some address has used up its guesses. */
export async function lockedUntil({ state }: Stores, account: Account): Promise<string | null> {
  return endOf(await state.get<Lockout>(LOCKOUTS, account.id), account);
}

/** `lockedUntil` of every account that is locked out, by its id. */
export async function allLockouts(
  { state }: Stores,
  { accounts }: AccessState,
): Promise<Map<string, string>> {
  const ends = new Map<string, string>();
  for await (const { key, value } of state.entries<Lockout>(LOCKOUTS)) {
    const until = endOf(value, accounts.get(key));
    if (until) ends.set(key, until);
  }
  return ends;
}

export async function noteLockout(stores: Stores, account: Account, ms: number): Promise<void> {
  const until = new Date(stores.clock.now() + ms).toISOString();
  if (until <= ((await lockedUntil(stores, account)) ?? '')) return;
  const lockout: Lockout = { credentialId: account.credentialId, until };
  await stores.state.set(LOCKOUTS, account.id, lockout, ms);
}

/** Forgets the account's failed sign-ins, from every address. */
export async function liftLockout({ state, clock }: Stores, userId: string): Promise<void> {
  await state.set(
    LIFTS,
    userId,
    { id: randomUUID(), at: clock.now() } satisfies Lift,
    KEEP_LIFT_MS,
  );
  await state.take(LOCKOUTS, userId);
}

export function lastLift({ state }: Stores, userId: string): Promise<Lift | null> {
  return state.get<Lift>(LIFTS, userId);
}
