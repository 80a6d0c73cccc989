import type { Context } from 'koa';
import type { z } from 'zod';
import type { Caller } from '../../core/auth/sessions.ts';
import type { Cause } from '../../core/journal/cause.ts';
import type { Api } from '../api.ts';

export interface Asking {
  api: Api;
  caller: Caller;
  /** The path's `:id`, or `''`. */
  id: string;
}

/** Decides whether a signed-in user may call a route, and gives what it loaded to do so. */
export interface Guard<Subject> {
  /** For the API's reference. */
  who: string;
  check(asking: Asking): Subject | Promise<Subject>;
}

export interface PublicRequest<Body, Query> {
  api: Api;
  ctx: Context;
  body: Body;
  query: Query;
  /** Append under this, and the answer waits for the projections. */
  cause: Cause;
}

export interface Request<Subject = unknown, Body = unknown, Query = unknown>
  extends PublicRequest<Body, Query>, Asking {
  subject: Subject;
  /** Refuses if the caller has lost the right to this request. Call it after a long wait. */
  authoriseAgain(): Promise<Caller>;
}

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

/** As in `GET /api/admin/users/:id`. The path is from the server's root. */
type Endpoint = `${Method} ${string}`;

interface Description<Body, Query> {
  method: Method;
  path: string;
  summary: string;
  query?: z.ZodType<Query>;
  /** Read once the guard has passed. The guard then runs again, since a body can take minutes. */
  body?: z.ZodType<Body>;
  /** The fields of a body that `body` checks only loosely. */
  documentedBody?: z.ZodType;
  /** The body is not JSON, but a multipart form with a file and these fields. */
  formFields?: string[];
  /** 200 unless given. */
  status?: 201 | 202 | 204;
  /** The JSON answer, if there is one. */
  answer?: z.ZodType;
  /** It can answer with a file, and so takes a download ticket in place of the token. */
  download?: boolean;
  ignoresIdempotencyKey?: boolean;
}

export interface GuardedRoute<
  Subject = unknown,
  Body = unknown,
  Query = unknown,
> extends Description<Body, Query> {
  allow: Guard<Subject>;
  handle(request: Request<Subject, Body, Query>): unknown;
}

export interface PublicRoute<Body = unknown, Query = unknown> extends Description<Body, Query> {
  allow: 'anyone';
  /** Runs before the body is read. */
  throttle?(api: Api, address: string): Promise<void>;
  handle(request: PublicRequest<Body, Query>): unknown;
}

/** Every route says who may call it: there is no default. */
export type Route = GuardedRoute | PublicRoute;

function split(endpoint: Endpoint): { method: Method; path: string } {
  const [method, path] = endpoint.split(' ') as [Method, string];
  return { method, path };
}

export function route<Subject, Body = undefined, Query = undefined>(
  endpoint: Endpoint,
  declared: Omit<GuardedRoute<Subject, Body, Query>, 'method' | 'path'>,
): Route {
  return { ...split(endpoint), ...declared };
}

export function publicRoute<Body = undefined, Query = undefined>(
  endpoint: Endpoint,
  declared: Omit<PublicRoute<Body, Query>, 'method' | 'path' | 'allow'>,
): Route {
  return { ...split(endpoint), ...declared, allow: 'anyone' };
}
