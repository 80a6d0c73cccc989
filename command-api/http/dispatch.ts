import { Readable } from 'node:stream';
import type { Context } from 'koa';
import { START } from '../../adapters/event-log/port.ts';
import { type Actor, ANONYMOUS } from '../../contracts/envelope.ts';
import { invalid, Refusal } from '../../contracts/errors.ts';
import { parse } from '../../contracts/validation.ts';
import { Denied } from '../../core/access/authorise.ts';
import { recordBounded } from '../../core/activity.ts';
import type { Caller } from '../../core/auth/sessions.ts';
import { type Cause, causedBy, repeatableCause } from '../../core/journal/cause.ts';
import { actorOf } from '../../domain/accounts.ts';
import type { Api } from '../api.ts';
import { authenticate } from './authenticate.ts';
import { readJson } from './json-body.ts';
import { DOWNLOAD_BYTES } from './memory.ts';
import { readSheetForm } from './multipart.ts';
import type { GuardedRoute, PublicRequest, PublicRoute, Route } from './route.ts';

const PROJECTION_WAIT_MS = 2000;
/** An answer up to this size goes straight into the operating system's buffer. */
const SMALL_ANSWER_BYTES = 64 * 1024;

type Answered = PublicRequest<unknown, unknown>;

/** Makes JSON into bytes, which lie outside the heap while a slow client reads them. */
function encoded({ ctx }: Answered, body: unknown): unknown {
  const isJson =
    typeof body === 'object' && body && !Buffer.isBuffer(body) && !(body instanceof Readable);
  if (!isJson) return body;
  ctx.type = 'json';
  return Buffer.from(JSON.stringify(body));
}

/** Lets the projections catch up, so that the next GET sees the command. It stands if they do not. */
async function awaitProjections({ api, ctx, cause }: Answered): Promise<void> {
  const reached = await api.models.reached(cause.written, PROJECTION_WAIT_MS).catch(() => false);
  if (!reached) ctx.set('X-Projections-Lagging', 'true');
}

/** Sends what a route gave. A command that has had its effect is answered however full we are. */
function answer(route: Route, request: Answered, given: unknown): Promise<void> | void {
  const { api, ctx, cause } = request;
  const hasWritten = route.method !== 'GET' && cause.written !== START;
  const body = encoded(request, given);
  if (Buffer.isBuffer(body) && body.length > SMALL_ANSWER_BYTES) {
    const isDone = hasWritten && !route.ignoresIdempotencyKey;
    api.memory[isDone ? 'count' : 'reserveNow'](ctx, 'maxHeldAnswerBytes', body.length);
  }
  ctx.body = body;
  ctx.status = route.status ?? 200;
  if (hasWritten) return awaitProjections(request);
}

const MAX_KEY_LENGTH = 255;

/** The cause of a request's events. A multipart route passes what it has read as `body`. */
export function causeOf(api: Api, ctx: Context, actor: Actor, body: unknown): Cause {
  const key = ctx.get('idempotency-key');
  if (!key || ctx.method === 'GET') return causedBy(actor);
  if (key.length > MAX_KEY_LENGTH)
    throw invalid({ 'Idempotency-Key': `Idempotency-Key is over ${MAX_KEY_LENGTH} characters` });
  return repeatableCause(api.keys, { actor, route: `${ctx.method} ${ctx.path}`, key, body });
}

function readBody(api: Api, { formFields }: Route, ctx: Context): Promise<unknown> {
  return formFields ? readSheetForm(api, ctx, formFields) : readJson(api, ctx);
}

async function receive(
  api: Api,
  route: Route,
  ctx: Context,
  actor: Actor,
): Promise<PublicRequest<unknown, unknown>> {
  const query = route.query && parse(route.query, ctx.query);
  const sent = route.body ? await readBody(api, route, ctx) : null;
  const body = route.body && parse(route.body, sent);
  const cause = route.ignoresIdempotencyKey
    ? causedBy(actor)
    : causeOf(api, ctx, actor, route.formFields ? null : sent);
  return { api, ctx, query, body, cause };
}

async function recordRefusal(
  api: Api,
  route: Route,
  { account }: Caller,
  refusal: Refusal,
): Promise<void> {
  const denied = refusal instanceof Denied ? refusal.resource : null;
  const resource = denied && {
    resourceType: denied.type,
    resourceId: denied.id,
    resourceName: denied.name,
  };
  const data = { action: route.summary, route: `${route.method} ${route.path}`, resource };
  const who = { userId: account.id, username: account.username };
  await recordBounded(api, { type: 'ActionRefused', data }, who, causedBy(actorOf(account)));
}

async function dispatchGuarded(
  api: Api,
  route: GuardedRoute,
  ctx: Context,
  id: string,
): Promise<void> {
  const caller = await authenticate(api, ctx, route.download);
  ctx.state.userId = caller.account.id;

  async function authorise(as: Caller): Promise<{ caller: Caller; subject: unknown }> {
    return { caller: as, subject: await route.allow.check({ api, caller: as, id }) };
  }
  const authoriseAfresh = async (): ReturnType<typeof authorise> =>
    authorise(await authenticate(api, ctx, route.download));

  try {
    const before = await authorise(caller);
    if (route.download) await api.memory.reserve(ctx, 'maxHeldDownloadBytes', DOWNLOAD_BYTES);
    const received = await receive(api, route, ctx, actorOf(caller.account));
    const request = {
      ...received,
      ...(route.body ? await authoriseAfresh() : before),
      id,
      authoriseAgain: async () => (await authoriseAfresh()).caller,
    };
    await answer(route, request, await route.handle(request));
  } catch (error) {
    if (error instanceof Denied || (error instanceof Refusal && error.status === 403)) {
      await recordRefusal(api, route, caller, error);
    }
    throw error;
  }
}

async function dispatchPublic(api: Api, route: PublicRoute, ctx: Context): Promise<void> {
  await route.throttle?.(api, ctx.ip);
  const request = await receive(api, route, ctx, ANONYMOUS);
  await answer(route, request, await route.handle(request));
}

/** Every request goes the same way: throttle, authenticate, authorise, validate, command, present. */
export async function dispatch(api: Api, route: Route, ctx: Context, id: string): Promise<void> {
  ctx.state.route = route.path;
  ctx.set('Cache-Control', 'no-store');
  try {
    if (route.allow === 'anyone') await dispatchPublic(api, route, ctx);
    else await dispatchGuarded(api, route, ctx, id);
  } finally {
    api.memory.releaseWhenSent(ctx);
  }
}
