import { z } from 'zod';
import { type Position, START, type StoredEvent } from '../../adapters/event-log/port.ts';
import type { Seal } from '../../contracts/audit.ts';
import { instant } from '../../contracts/fields.ts';
import { SEAL_STREAM, sealEvents } from '../../contracts/seals.ts';
import type { Core } from '../core.ts';
import { EMPTY, type Tip } from '../journal/envelope.ts';
import { eventAt, hashBefore, isAuthentic, parsed, storedHash } from './raw.ts';

export interface Sealed {
  /** The end of the seals' stream, which may be a chunk of a seal that was never completed. */
  tip: Tip;
  seal: Seal | null;
  /** How far the last seal reaches. `START` if it, or the last event it covers, cannot be trusted. */
  reach: Position;
}

const timed = z.object({ at: instant });

export function sealOf(event: StoredEvent): Seal | null {
  if (event.stream !== SEAL_STREAM || event.type !== 'SealCompleted') return null;
  const data = parsed(sealEvents.SealCompleted, event.data);
  const at = parsed(timed, event.metadata)?.at;
  if (!data || !at) return null;
  return { id: event.id, number: data.number, at, events: data.events, digest: storedHash(event) };
}

/** Finds the last seal with a few reads, however long the log is. */
export async function lastSeal({ log, keys }: Pick<Core, 'log' | 'keys'>): Promise<Sealed> {
  const newest = await log.lastEvent(SEAL_STREAM);
  const tip = newest ? { revision: newest.revision, hash: storedHash(newest), at: '' } : EMPTY;
  let event = newest ?? undefined;
  while (event && !sealOf(event)) event = await eventAt(log, SEAL_STREAM, event.revision - 1);
  if (!event) return { tip, seal: null, reach: START };

  const isSound = isAuthentic(keys, event, await hashBefore(log, event));
  const place = isSound ? parsed(sealEvents.SealCompleted, event.data)?.last : undefined;
  const last = place && (await eventAt(log, ...place));
  // A later one stands where the covered event stood before it was removed.
  const reach = last && last.position < event.position ? last.position : START;
  return { tip, seal: sealOf(event), reach };
}
