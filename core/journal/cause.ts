import { createHash, randomUUID } from 'node:crypto';
import { type Position, START } from '../../adapters/event-log/port.ts';
import { hostOf } from '../../contracts/destination-urls.ts';
import { isSecret } from '../../contracts/destinations.ts';
import { type Actor, SYSTEM } from '../../contracts/envelope.ts';
import { conflict, type Refusal } from '../../contracts/errors.ts';
import type { Keys } from '../keys.ts';

/** The command behind some events. */
export interface Cause {
  actor: Actor;
  /** A UUID. A command that creates a record takes it as the record's id. */
  commandId: string;
  /** Set when the command came with an `Idempotency-Key`, and so may come again. */
  digest?: string;
  /** The events' time, when it is not the present. */
  at?: string;
  /** The furthest position that the command has written, which the journal keeps up to date. */
  written: Position;
}

export function causedBy(actor: Actor = SYSTEM, at?: string): Cause {
  return { actor, commandId: randomUUID(), at, written: START };
}

/** The same UUID (version 8) for the same parts. */
export function derivedId(...parts: string[]): string {
  const hex = createHash('sha256').update(JSON.stringify(parts)).digest('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*$/, '$1-$2-8$3-a$4-$5');
}

/** Sorts keys, and leaves passwords out: a digest is quick to guess at, and is kept for ever. */
function canonical(key: string, value: unknown): unknown {
  if (key === 'password' || key === 'currentPassword') return undefined;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Leaves out a destination's secrets too. Of its URL, which can be one, only the host counts. */
function canonicalDestination(key: string, value: unknown): unknown {
  if (key === 'url' && typeof value === 'string') return hostOf(value);
  return isSecret(key) ? undefined : canonical(key, value);
}

export function repeatableCause(
  keys: Keys,
  request: { actor: Actor; route: string; key: string; body: unknown },
): Cause {
  const { actor, route, key, body } = request;
  const commandId = derivedId(keys.sign('command', actor.id, route, key));
  const replacer = /\/admin\/destinations\b/i.test(route) ? canonicalDestination : canonical;
  const digest = keys.sign('command', commandId, JSON.stringify(body, replacer));
  return { actor, commandId, digest, written: START };
}

export function keyReused(): Refusal {
  return conflict(
    'idempotency_key_reused',
    'This Idempotency-Key was already used with another request',
  );
}

export function noteWritten(cause: Cause, position: Position): void {
  if (position > cause.written) cause.written = position;
}
