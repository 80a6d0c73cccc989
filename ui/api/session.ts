import type { Session } from '../../contracts/auth.ts';
import type { User } from '../../contracts/users.ts';
import { observable } from './observable.ts';
import { queryClient } from './query-client.ts';

function readStored(): Session | null {
  const token = localStorage.getItem('token');
  try {
    const user = JSON.parse(localStorage.getItem('user') ?? 'null') as User | null;
    return token && user?.id ? { user, token } : null;
  } catch {
    return null;
  }
}

/** The stored user and token. They are all that the UI keeps in the browser. */
export const session = observable<Session | null>(readStored());

/** Whether the last session was ended by the server, and not by signing out. */
export const wasRejected = observable(false);

function adopt(next: Session | null): void {
  // What one account has loaded must never show to the next.
  if (next?.user.id !== session.get()?.user.id) queryClient.clear();
  session.set(next);
}

export function storeSession(next: Session): void {
  wasRejected.set(false);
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
  wasRejected.set(true);
  clearSession();
}

// Signing in or out in one tab does so in all.
window.addEventListener('storage', () => adopt(readStored()));
