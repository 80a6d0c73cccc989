import {
  binaryEvent,
  type EventData,
  jsonEvent,
  type Position as LogPosition,
  type ResolvedEvent,
} from '@eventstore/db-client';
import type { NewEvent, Position, StoredEvent } from './port.ts';

const DIGITS = 16;

/** Both halves in hexadecimal of a fixed width, so that positions compare as text. */
export function toPosition({ commit, prepare }: LogPosition): Position {
  return [commit, prepare].map((half) => half.toString(16).padStart(DIGITS, '0')).join('');
}

export function fromPosition(position: Position): LogPosition {
  if (!/^[0-9a-f]{32}$/.test(position)) {
    throw new Error(`${JSON.stringify(position)} is not a position in EventStoreDB`);
  }
  return {
    commit: BigInt(`0x${position.slice(0, DIGITS)}`),
    prepare: BigInt(`0x${position.slice(DIGITS)}`),
  };
}

/**
 * The client parses JSON as it reads, which would change the bytes of text that `JSON.stringify`
 * did not write. Such an event is stored as binary, with its metadata as one string.
 */
export function toEventData({ id, type, ...text }: NewEvent): EventData {
  const [data, metadata] = [losslessly(text.data), losslessly(text.metadata)];
  if (data && metadata) return jsonEvent({ id, type, data, metadata });
  const bytes = new TextEncoder().encode(text.data);
  return binaryEvent({ id, type, data: bytes, metadata: { verbatim: text.metadata } });
}

/** Gives nothing for the store's own events. */
export function toStoredEvents({ event }: ResolvedEvent): StoredEvent[] {
  if (!event || event.type.startsWith('$') || event.streamId.startsWith('$')) return [];
  // Servers before 22.10 send the greatest 64-bit number in a stream's events.
  if (!event.position || event.position.commit >= 2n ** 63n) {
    throw new Error(
      'EventStoreDB gave an event no position. Almanac needs version 22.10 or later.',
    );
  }
  const { verbatim } = (event.isJson ? {} : (event.metadata ?? {})) as { verbatim?: string };
  return [
    {
      position: toPosition(event.position),
      stream: event.streamId,
      revision: Number(event.revision),
      id: event.id,
      type: event.type,
      data: event.isJson ? JSON.stringify(event.data) : Buffer.from(event.data).toString(),
      metadata: verbatim ?? JSON.stringify(event.metadata ?? {}),
    },
  ];
}

function losslessly(text: string): Record<string, unknown> | null {
  try {
    const value = JSON.parse(text) as Record<string, unknown>;
    return JSON.stringify(value) === text ? value : null;
  } catch {
    return null;
  }
}
