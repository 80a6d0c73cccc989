import type { Session } from '../../contracts/auth.ts';
import type { User } from '../../contracts/users.ts';
import { request } from '../api/request.ts';
import { clearSession, session, storeSession } from '../api/session.ts';

const VERIFY_TIMEOUT_MS = 15_000;

export async function signIn(credentials: { username: string; password: string }): Promise<void> {
  storeSession(await request<Session>('POST', '/auth/login', credentials));
}

/** Signs out here at once, even if the server cannot be told. */
export function signOut(): void {
  request('POST', '/auth/logout').catch(() => undefined);
  clearSession();
}

/** Has the server confirm the stored session, and takes over any change to the account. */
export async function verifySession(): Promise<User> {
  const token = session.get()?.token;
  const timeout = AbortSignal.timeout(VERIFY_TIMEOUT_MS);
  const { user } = await request<{ user: User }>('GET', '/auth/verify', undefined, timeout);
  if (token && token === session.get()?.token) storeSession({ user, token });
  return user;
}
