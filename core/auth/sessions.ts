import { randomBytes } from 'node:crypto';
import type { AccessState } from '../../domain/access.ts';
import type { Account } from '../../domain/accounts.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import type { Keys } from '../keys.ts';

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

/** A token is stored only under this, so that reading the state store lets nobody in. */
export function tokenKey(keys: Keys, token: string): string {
  return `${keys.id}.${keys.sign('token', token)}`;
}

const SESSIONS = 'sessions';

interface Session {
  userId: string;
  signInEpoch: number;
}

/** Who is asking, with the accounts and grants as they stood when they asked. */
export interface Caller {
  account: Account;
  access: AccessState;
  /** When they asked. Grants expire by it. */
  at: string;
  sessionKey: string;
}

type Stores = Pick<Core, 'state' | 'keys' | 'config' | 'access' | 'clock'>;

function idleMs({ config }: Stores): number {
  return config.limits.sessionIdleMinutes * 60_000;
}

/** Stores a session. Calling it after a password change keeps that one session alive. */
export async function keepSession(
  stores: Stores,
  sessionKey: string,
  account: Account,
): Promise<void> {
  const session: Session = { userId: account.id, signInEpoch: account.signInEpoch };
  await stores.state.set(SESSIONS, sessionKey, session, idleMs(stores));
}

export async function openSession(stores: Stores, account: Account): Promise<string> {
  const token = newToken();
  await keepSession(stores, tokenKey(stores.keys, token), account);
  return token;
}

export async function callerOf(stores: Stores, sessionKey: string): Promise<Caller | null> {
  const [session, access] = await Promise.all([
    stores.state.get<Session>(SESSIONS, sessionKey),
    stores.access.current(),
    // A full disk must not stop people from reading.
    stores.state.touch(SESSIONS, sessionKey, idleMs(stores)).catch(() => false),
  ]);
  const account = session && access.accounts.get(session.userId);
  if (!account?.isActive || account.signInEpoch !== session?.signInEpoch) return null;
  return { account, access, at: isoNow(stores.clock), sessionKey };
}

/** For answering a command that changed the groups or folders. It checks no right again. */
export async function withPresentAccess({ access }: Stores, caller: Caller): Promise<Caller> {
  return { ...caller, access: await access.current() };
}

export async function closeSession({ state }: Stores, sessionKey: string): Promise<void> {
  await state.take(SESSIONS, sessionKey);
}
