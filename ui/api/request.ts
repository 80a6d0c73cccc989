import type { ErrorBody } from '../../contracts/errors.ts';
import { ApiError, timedOut, unreachable } from './api-error.ts';
import { reachable, watchingServer } from './connection.ts';
import { withIdempotencyKey } from './idempotency.ts';
import { refreshSoon } from './query-client.ts';
import { rejectSession, session } from './session.ts';

export type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

/** `fetch`, or something like it that can do more, such as report an upload's progress. */
export type Transport = (url: string, init: RequestInit) => Promise<Response>;

interface Options {
  signal?: AbortSignal;
  transport?: Transport;
  /** Lifts the time limit, for work such as a backup. A request with a file never has one. */
  isSlow?: boolean;
}

const GATEWAY_STATUSES = [502, 503, 504];
const TIME_LIMIT_MS = 30_000;

/**
 * Calls the API, for the data provider and the auth provider. `path` is below /api, and `body` is
 * sent as JSON unless it is a `FormData`.
 */
export function request<T = void>(
  method: Method,
  path: string,
  body?: unknown,
  { signal, transport = fetch, isSlow = body instanceof FormData }: Options = {},
): Promise<T> {
  const limit = isSlow ? undefined : AbortSignal.timeout(TIME_LIMIT_MS);
  const init = {
    method,
    signal: signal && limit ? AbortSignal.any([signal, limit]) : (signal ?? limit),
    body: body instanceof FormData ? body : JSON.stringify(body),
  };
  if (method === 'GET') return send(transport, path, init);
  const command = JSON.stringify([session.get()?.user.id, method, path, describeBody(body)]);
  return withIdempotencyKey(command, (key) => send<T>(transport, path, init, key));
}

/** `path` with a query string. Objects and lists go as JSON, and empty values are left out. */
export function withQuery(path: string, query: Record<string, unknown>): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value === undefined || value === null || value === '') continue;
    search.set(name, typeof value === 'object' ? JSON.stringify(value) : String(value));
  }
  return search.size > 0 ? `${path}${path.includes('?') ? '&' : '?'}${search}` : path;
}

function describeBody(body: unknown): unknown {
  if (!(body instanceof FormData)) return body;
  // An upload whose answer was lost is the same command after its file is checked again.
  const fields = [...body].filter(([name]) => name !== 'confirm');
  return fields.map(([name, value]) =>
    typeof value === 'string' ? [name, value] : [name, value.name, value.size, value.lastModified],
  );
}

async function send<T>(
  transport: Transport,
  path: string,
  init: RequestInit,
  idempotencyKey?: string,
): Promise<T> {
  // A wrong password at a new sign-in says nothing about the token that is stored.
  const token = path === '/auth/login' ? undefined : session.get()?.token;
  const headers = new Headers();
  if (!(init.body instanceof FormData)) headers.set('Content-Type', 'application/json');
  if (token) headers.set('Authorization', `Bearer ${token}`);
  if (idempotencyKey) headers.set('Idempotency-Key', idempotencyKey);

  const { response, json } = await watchingServer(
    exchange(transport, `/api${path}`, { ...init, headers }),
  );
  const mayLoadLater = response.status === 503 && init.method === 'GET';
  if (mayLoadLater || response.headers.has('X-Projections-Lagging')) refreshSoon();
  if (response.ok) return json as T;
  if (response.status === 401 && token) rejectSession(token);
  throw new ApiError(response.status, (json ?? {}) as Partial<ErrorBody>);
}

async function exchange(
  transport: Transport,
  url: string,
  init: RequestInit,
): Promise<{ response: Response; json: unknown }> {
  try {
    const response = await transport(url, init);
    const isJson = response.headers.get('Content-Type')?.includes('json');
    // A proxy's own error page means that the server behind it is down.
    if (!isJson && GATEWAY_STATUSES.includes(response.status)) throw unreachable();
    const json: unknown = isJson ? await response.json() : undefined;
    // A server that is still starting answers 503 to everything, and is not back yet.
    if (response.status !== 503) reachable.set(true);
    return { response, json };
  } catch (error) {
    if (init.signal?.aborted) throw init.signal.reason.name === 'TimeoutError' ? timedOut() : error;
    reachable.set(false);
    throw unreachable();
  }
}
