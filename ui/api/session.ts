import type { Session } from '../../contracts/auth.ts';
import type { User } from '../../contracts/users.ts';
import { observable } from './observable.ts';
import { queryClient } from './query-client.ts';
import { hasUnsavedInput } from './unsaved-input.ts';

function readStored(): Session | null {
  const token = localStorage.getItem('token');
  try {
    const user = JSON.parse(localStorage.getItem('user') ?? 'null') as User | null;
    return token && user?.id ? { user, token } : null;
  } catch {
    return null;
  }
}

/** The stored user and token. Beside these, the browser keeps only display preferences. */
export const session = observable<Session | null>(readStored());

/**
 * Whether the session ended without the person signing out here. If they had unsaved input then,
 * `session` is kept, so that the page stays until they sign in again.
 */
export const hasEnded = observable(false);

function adopt(next: Session | null): void {
  // What one account has loaded must never show to the next.
  if (next?.user.id !== session.get()?.user.id) queryClient.clear();
  if (next && next.token !== session.get()?.token) hasEnded.set(false);
  session.set(next);
}

export function storeSession(next: Session): void {
  localStorage.setItem('token', next.token);
  localStorage.setItem('user', JSON.stringify(next.user));
  adopt(next);
}

export function clearSession(): void {
  localStorage.removeItem('token');
  localStorage.removeItem('user');
  adopt(null);
}

/** For a token that the server turned down. A later session is left alone. */
export function rejectSession(token: string): void {
  if (token !== session.get()?.token) return;
  hasEnded.set(true);
  if (!hasUnsavedInput.get()) clearSession();
}

// Signing in or out in one tab does so in all.
window.addEventListener('storage', ({ key }) => {
  if (key !== null && key !== 'token' && key !== 'user') return;
  const stored = readStored();
  if (!stored && hasUnsavedInput.get()) hasEnded.set(true);
  else adopt(stored);
});
