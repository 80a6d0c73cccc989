import type { Context } from 'koa';
import { authMessages } from '../../contracts/auth.ts';
import { Refusal } from '../../contracts/errors.ts';
import { type Caller, callerOf, newToken, tokenKey } from '../../core/auth/sessions.ts';
import type { Core } from '../../core/core.ts';

const TICKETS = 'tickets';
const TICKET_MS = 60_000;

/** Stands for a session, on one URL only. */
interface Ticket {
  sessionKey: string;
  target: string;
}

export function bearerToken(ctx: Context): string | undefined {
  return /^Bearer +(\S+)$/i.exec(ctx.get('authorization'))?.[1];
}

/** A path and query in one spelling, with the given ticket or none. */
function targetOf(path: string, ticket?: string): string {
  const { pathname, searchParams } = new URL(path, 'http://localhost');
  searchParams.delete('ticket');
  if (ticket) searchParams.set('ticket', ticket);
  return `${pathname}?${searchParams}`;
}

export async function issueTicket(
  { state, keys }: Core,
  { sessionKey }: Caller,
  path: string,
): Promise<string> {
  const token = newToken();
  const ticket: Ticket = { sessionKey, target: targetOf(path) };
  await state.set(TICKETS, tokenKey(keys, token), ticket, TICKET_MS);
  return targetOf(path, token);
}

async function sessionKeyOf(
  { state, keys }: Core,
  ctx: Context,
  takesTicket: boolean,
): Promise<string | null> {
  const token = bearerToken(ctx);
  if (token) return tokenKey(keys, token);
  if (!takesTicket || typeof ctx.query.ticket !== 'string') return null;
  const ticket = await state.get<Ticket>(TICKETS, tokenKey(keys, ctx.query.ticket));
  return ticket?.target === targetOf(ctx.url) ? ticket.sessionKey : null;
}

export async function authenticate(core: Core, ctx: Context, takesTicket = false): Promise<Caller> {
  const sessionKey = await sessionKeyOf(core, ctx, takesTicket);
  const caller = sessionKey && (await callerOf(core, sessionKey));
  if (!caller) throw new Refusal(401, 'unauthenticated', authMessages.signInRequired);
  return caller;
}
