import type { AuthProvider } from 'react-admin';
import { type Can, may } from '../../contracts/access.ts';
import type { Session } from '../../contracts/auth.ts';
import { fullName, type User } from '../../contracts/users.ts';
import { ApiError } from '../api/api-error.ts';
import { queryClient, refreshAll } from '../api/query-client.ts';
import { request } from '../api/request.ts';
import { definitionOf, type Rule } from '../api/resources.ts';
import { clearSession, hasEnded, session, storeSession } from '../api/session.ts';

export const SESSION_QUERY = ['session'];

interface Question {
  resource: string;
  action: string;
  record?: { can?: Can };
}

/** Decides only what is shown, and denies whatever it does not know. The server checks again. */
export function isAllowed(user: User, { resource, action, record }: Question): boolean {
  const definition = definitionOf(resource);
  const holds = (rule?: Rule): boolean =>
    rule === 'everyone' || (rule !== undefined && may(user, rule));
  if (!definition || !holds(definition.read)) return false;
  switch (action) {
    case 'list':
    case 'show':
    case 'read':
      return true;
    case 'create':
      return holds(definition.write);
    case 'edit':
    case 'delete':
      return record?.can ? record.can.write : holds(definition.write);
    case 'execute':
      return record?.can?.execute ?? false;
    default:
      return false;
  }
}

/** Has the server confirm the stored session, and takes over any change to the account. */
export async function verifySession(): Promise<User> {
  const before = session.get();
  const { user } = await request<{ user: User }>('GET', '/auth/verify');
  const isSameSession = before && before.token === session.get()?.token;
  if (isSameSession && JSON.stringify(user) !== JSON.stringify(before.user)) {
    storeSession({ user, token: before.token });
  }
  return user;
}

export const authProvider = {
  async login(credentials: { username: string; password: string }) {
    storeSession(await request<Session>('POST', '/auth/login', credentials));
    refreshAll();
  },

  /** Signs out here at once, even if the server cannot be told. `RequireSignIn` then redirects. */
  async logout() {
    if (session.get()) {
      request('POST', '/auth/logout').catch(() => undefined);
      hasEnded.set(false);
      clearSession();
    }
    return false as const;
  },

  async checkAuth() {
    if (!session.get()) throw Object.assign(new Error(), { message: false });
  },

  /**
   * Never rejects, because react-admin would then report the failed request as an empty success.
   * A 401 has already ended the session, in `request`. A 403 may mean that the role has changed.
   */
  async checkError(error: unknown) {
    if (error instanceof ApiError && error.status === 403) {
      void queryClient.invalidateQueries({ queryKey: SESSION_QUERY });
    }
  },

  async getIdentity() {
    const user = session.get()?.user;
    if (!user) throw new Error('Nobody is signed in');
    return { ...user, fullName: fullName(user) };
  },

  async canAccess(question: Question) {
    const user = session.get()?.user;
    return user !== undefined && isAllowed(user, question);
  },
} satisfies AuthProvider;
