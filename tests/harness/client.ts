import { randomUUID } from 'node:crypto';

export interface Answer {
  status: number;
  headers: Headers;
  /** Parsed, if the answer is JSON. */
  body: any;
  bytes: Buffer;
}

type Extra = Record<string, string>;
export type Client = ReturnType<typeof clientFor>;

/** Calls the API. A path is below /api, unless it starts with a root route such as /api or /readyz. */
export function clientFor(url: string, token?: string, user?: any) {
  async function send(
    method: string,
    path: string,
    body?: unknown,
    extra: Extra = {},
  ): Promise<Answer> {
    const isJson = body !== undefined && !(body instanceof FormData);
    const fromRoot = /^\/(api\/|samples\/|healthz|readyz|metrics)/.test(path);
    const response = await fetch(`${url}${fromRoot ? '' : '/api'}${path}`, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(isJson && { 'content-type': 'application/json' }),
        ...extra,
      },
      body: isJson ? JSON.stringify(body) : (body as FormData | undefined),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const answersJson = response.headers.get('content-type')?.includes('application/json');
    return {
      status: response.status,
      headers: response.headers,
      bytes,
      body: answersJson ? JSON.parse(bytes.toString()) : undefined,
    };
  }

  /** For set-up: gives the body, and throws unless the answer is a success. */
  async function ok(method: string, path: string, body?: unknown): Promise<any> {
    const answer = await send(method, path, body);
    if (answer.status >= 300)
      throw new Error(`${method} ${path} gave ${answer.status}: ${answer.bytes}`);
    return answer.body;
  }

  async function signIn(username: string, password: string) {
    const session = await ok('POST', '/auth/login', { username, password });
    return { token: session.token as string, user: session.user };
  }

  return {
    url,
    token,
    user,
    send,
    ok,
    signIn,
    get: (path: string) => send('GET', path),
    post: (path: string, body?: unknown, extra?: Extra) => send('POST', path, body, extra),
    put: (path: string, body: unknown) => send('PUT', path, body),
    delete: (path: string) => send('DELETE', path),
    /** `list('/admin/users', { filter: { role: 'admin' }, range: [0, 9] })` */
    list: (path: string, query: Record<string, unknown> = {}) => ok('GET', withQuery(path, query)),
  };
}

export function withQuery(path: string, query: Record<string, unknown>): string {
  const entries = Object.entries(query).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  return `${path}?${new URLSearchParams(entries)}`;
}

export async function signIn(url: string, username: string, password: string): Promise<Client> {
  const { token, user } = await clientFor(url).signIn(username, password);
  return clientFor(url, token, user);
}

export const USER_PASSWORD = 'user-password';

export function userFields(fields: Record<string, unknown> = {}) {
  const username = `u${randomUUID().slice(0, 8)}`;
  return {
    username,
    email: `${username}@example.com`,
    firstName: 'Test',
    lastName: username,
    password: USER_PASSWORD,
    ...fields,
  };
}

/** Creates a user and signs them in. */
export async function newUser(
  admin: Client,
  fields: Record<string, unknown> = {},
): Promise<Client> {
  const body = userFields(fields);
  await admin.ok('POST', '/admin/users', body);
  return signIn(admin.url, body.username, body.password);
}

export function grant(
  admin: Client,
  to: Client,
  resourceType: string,
  resourceId: string,
  accessLevel: string,
  more = {},
) {
  return admin.ok('POST', '/admin/access', {
    userId: to.user.id,
    resourceType,
    resourceId,
    accessLevel,
    ...more,
  });
}
