import type { EventLog, StoredEvent } from '../../adapters/event-log/port.ts';
import { hashOf } from '../journal/envelope.ts';
import type { Keys } from '../keys.ts';

// Whatever is stored may have been altered, so nothing here throws on bytes that make no sense.

/** The hash that an event carries, right or wrong. Empty if it has none. */
export function storedHash(event: StoredEvent | null | undefined): string {
  return /^,"hash":"([0-9a-f]{64})"\}$/.exec(event?.metadata.slice(-75) ?? '')?.[1] ?? '';
}

export function isAuthentic(keys: Keys, event: StoredEvent, previousHash: string): boolean {
  return hashOf(keys, event, previousHash) === storedHash(event);
}

export async function eventAt(
  log: EventLog,
  stream: string,
  revision: number,
): Promise<StoredEvent | undefined> {
  if (revision < 0) return undefined;
  const [event] = await log.readStream(stream, { from: revision, limit: 1 });
  return event?.revision === revision ? event : undefined;
}

/** The hash that the event before this one carries. */
export async function hashBefore(log: EventLog, event: StoredEvent): Promise<string> {
  return storedHash(await eventAt(log, event.stream, event.revision - 1));
}
