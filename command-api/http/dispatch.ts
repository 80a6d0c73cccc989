import type { Context } from 'koa';
import { START } from '../../adapters/event-log/port.ts';
import { type Actor, ANONYMOUS } from '../../contracts/envelope.ts';
import { invalid, Refusal } from '../../contracts/errors.ts';
import { parse } from '../../contracts/validation.ts';
import { actorOf } from '../../core/access/users.ts';
import type { Caller } from '../../core/accounts/sessions.ts';
import { recordBounded } from '../../core/activity.ts';
import { type Cause, causedBy, repeatableCause } from '../../core/journal/cause.ts';
import type { Api } from '../api.ts';
import { authenticate } from './authenticate.ts';
import { Denied } from './guards.ts';
import { readJson } from './json-body.ts';
import type { GuardedRoute, PublicRequest, Route } from './route.ts';

const PROJECTION_WAIT_MS = 2000;
const MAX_KEY_LENGTH = 255;

/** The cause of a request's events. A multipart route passes what it has read as `body`. */
export function causeOf(api: Api, ctx: Context, actor: Actor, body: unknown): Cause {
  const key = ctx.get('idempotency-key');
  if (!key || ctx.method === 'GET') return causedBy(actor);
  if (key.length > MAX_KEY_LENGTH)
    throw invalid({ 'Idempotency-Key': `Idempotency-Key is over ${MAX_KEY_LENGTH} characters` });
  return repeatableCause(api.keys, { actor, route: `${ctx.method} ${ctx.path}`, key, body });
}

async function validate(
  api: Api,
  route: Route,
  ctx: Context,
  actor: Actor,
): Promise<PublicRequest<unknown, unknown>> {
  const query = route.query && parse(route.query, ctx.query);
  const sent = route.body ? await readJson(ctx, api.config.limits.maxJsonBytes) : null;
  const body = route.body && parse(route.body, sent);
  const cause = route.ignoresIdempotencyKey ? causedBy(actor) : causeOf(api, ctx, actor, sent);
  return { api, ctx, query, body, cause };
}

/** Lets the projections catch up, so that the next GET sees the command. It stands if they do not. */
async function answer(
  route: Route,
  { api, ctx, cause }: PublicRequest<unknown, unknown>,
  body: unknown,
): Promise<void> {
  if (route.method !== 'GET' && cause.written !== START) {
    const reached = await api.models.reached(cause.written, PROJECTION_WAIT_MS).catch(() => false);
    if (!reached) ctx.set('X-Projections-Lagging', 'true');
  }
  ctx.body = body;
  ctx.status = route.status ?? 200;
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
  try {
    const subject = await route.allow.check({ api, caller, id });
    const request = {
      ...(await validate(api, route, ctx, actorOf(caller.account))),
      caller,
      id,
      subject,
    };
    await answer(route, request, await route.handle(request));
  } catch (error) {
    if (error instanceof Denied || (error instanceof Refusal && error.status === 403)) {
      await recordRefusal(api, route, caller, error);
    }
    throw error;
  }
}

/** Every request goes the same way: throttle, authenticate, authorise, validate, command, present. */
export async function dispatch(api: Api, route: Route, ctx: Context, id: string): Promise<void> {
  ctx.state.route = route.path;
  ctx.set('Cache-Control', 'no-store');
  if (route.allow !== 'anyone') return dispatchGuarded(api, route, ctx, id);
  await route.throttle?.(api, ctx.ip);
  const request = await validate(api, route, ctx, ANONYMOUS);
  await answer(route, request, await route.handle(request));
}
