import { randomUUID } from 'node:crypto';
import { type NewEvent, NO_STREAM, type StoredEvent } from '../../adapters/event-log/port.ts';
import type { Metadata } from '../../contracts/envelope.ts';
import {
  type DomainEvent,
  eventSchemas,
  type EventType,
  type RecordedEvent,
  upcasts,
} from '../../contracts/events.ts';
import { CLOCK } from '../../contracts/limits.ts';
import type { Keys } from '../keys.ts';
import type { Cause } from './cause.ts';

/** A stream's last event, which the next one chains to. */
export interface Tip {
  revision: number;
  hash: string;
  at: string;
}

export const EMPTY: Tip = { revision: NO_STREAM, hash: '', at: '' };

const HASH_FIELD = /,"hash":"[0-9a-f]{64}"\}$/;

/** The hash that an event must carry at this place in this stream. It covers the stored bytes. */
export function hashOf(
  keys: Keys,
  event: NewEvent & { stream: string; revision: number },
  previousHash: string,
): string {
  const { stream, revision, id, type, data } = event;
  const metadata = event.metadata.replace(HASH_FIELD, '}');
  return keys.sign('event-hash', stream, revision, previousHash, id, type, data, metadata);
}

function currentVersion(type: EventType): number {
  return (upcasts[type]?.length ?? 0) + 1;
}

/** Evens out clocks that differ a little. A tip that is far ahead must not date all that follows. */
function timeAfter(tip: Tip, time: string): string {
  const behindMs = Date.parse(tip.at) - Date.parse(time);
  return behindMs > 0 && behindMs <= CLOCK.toleranceMs ? tip.at : time;
}

/** Puts events in their envelopes, chained to the stream's tip. */
export function wrap(
  keys: Keys,
  stream: string,
  tip: Tip,
  events: DomainEvent[],
  cause: Cause & { at: string },
): NewEvent[] {
  const { commandId, digest } = cause;
  const actor = { id: cause.actor.id, username: cause.actor.username };
  const at = timeAfter(tip, cause.at);
  let { hash } = tip;
  return events.map(({ type, data }, index) => {
    const fields = {
      schemaVersion: currentVersion(type),
      at,
      actor,
      commandId,
      digest,
      keyId: keys.id,
    };
    const event = {
      id: randomUUID(),
      type,
      // Parsing drops whatever the schema does not name, so nothing enters the log by accident.
      data: JSON.stringify(eventSchemas[type].parse(data)),
      metadata: JSON.stringify(fields),
    };
    hash = hashOf(keys, { ...event, stream, revision: tip.revision + 1 + index }, hash);
    return { ...event, metadata: JSON.stringify({ ...fields, hash }) };
  });
}

function isKnown(type: string): type is EventType {
  return Object.hasOwn(eventSchemas, type);
}

/** Reads a stored event in today's shape. Throws on one that only a newer Almanac understands. */
export function unwrap(stored: StoredEvent): RecordedEvent {
  const { id, type, stream, revision, position } = stored;
  const { schemaVersion, at, actor, commandId, digest, keyId, hash } = JSON.parse(
    stored.metadata,
  ) as Metadata;
  if (!isKnown(type) || !(schemaVersion <= currentVersion(type))) {
    throw new Error(
      `Event ${revision} of ${stream} (${type}, version ${schemaVersion}) is unknown to this version of Almanac`,
    );
  }
  let data: unknown = JSON.parse(stored.data);
  for (const step of upcasts[type]?.slice(schemaVersion - 1) ?? []) data = step(data);
  const event = {
    id,
    type,
    data,
    stream,
    revision,
    position,
    schemaVersion,
    at,
    actor,
    commandId,
    digest,
    keyId,
    hash,
  };
  return event as RecordedEvent;
}
