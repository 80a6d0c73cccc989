import { z } from 'zod';
import { type Position, START, type StoredEvent } from '../../adapters/event-log/port.ts';
import type { Seal } from '../../contracts/audit.ts';
import { instant } from '../../contracts/fields.ts';
import { SEAL_STREAM, type SealEvent, sealEvents } from '../../contracts/seals.ts';
import { parsed } from '../../contracts/validation.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { EMPTY, type Tip } from '../journal/envelope.ts';
import { lastKeyChange } from './inherited.ts';
import { eventAt, hashBefore, isAuthentic, storedHash } from './raw.ts';
import { noteSeal, readWitnessed, type Recall } from './witnesses.ts';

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

type Stores = Pick<Core, 'log' | 'reads' | 'state' | 'keys' | 'journal' | 'logger'>;
type Claim = [stream: string, revision: number, hash: string];

export interface Sealing {
  recall: Recall;
  cause: Cause;
  signal?: AbortSignal;
}

interface Unsealed {
  claims: Claim[];
  events: number;
  last: StoredEvent | undefined;
}

/** About 250 KB, well within one append. */
const STREAMS_PER_CHUNK = 2000;

/** Vouches only for events whose hashes hold, and puts on record those that have gone missing. */
async function readUnsealed(
  core: Stores,
  { reach }: Sealed,
  { recall, signal }: Sealing,
): Promise<Unsealed> {
  const { log, keys, logger } = core;
  const keyedFrom = (await lastKeyChange(core))?.event.position ?? START;
  const tips = new Map<string, Claim>();
  const losses = new Map<string, Claim>();
  const forged = new Set<string>();
  const found: Unsealed = { claims: [], events: 0, last: undefined };
  for await (const stretch of readWitnessed(core, recall, { after: reach, sealed: reach })) {
    signal?.throwIfAborted();
    for (const event of stretch.events) {
      const { stream, revision } = event;
      if (stream === SEAL_STREAM) continue;
      const tip = tips.get(stream);
      const previous = tip?.[1] === revision - 1 ? tip[2] : await hashBefore(log, event);
      if (event.position < keyedFrom || isAuthentic(keys, event, previous)) {
        tips.set(stream, [stream, revision, storedHash(event)]);
      } else forged.add(stream);
    }
    for (const { stream, revision } of stretch.lost) {
      if (!losses.has(stream)) losses.set(stream, [stream, revision, '']);
    }
    found.events += stretch.events.length;
    found.last = stretch.events.at(-1) ?? found.last;
  }
  const streams = [...forged, ...losses.keys()].slice(0, 20);
  if (streams.length > 0) {
    logger.error({ streams }, 'The event log was altered. Run: almanac audit verify');
  }
  return { ...found, claims: [...losses.values(), ...tips.values()] };
}

async function attempt(core: Stores, sealing: Sealing): Promise<Seal | null> {
  const sealed = await lastSeal(core);
  const { claims, events, last } = await readUnsealed(core, sealed, sealing);
  if (claims.length === 0 || !last) return sealed.seal;

  let { tip } = sealed;
  const append = async (event: SealEvent): Promise<string> => {
    const [written] = await core.journal.append(SEAL_STREAM, tip, [event], sealing.cause);
    tip = written ?? tip;
    return written?.id ?? '';
  };
  for (let start = 0; start < claims.length; start += STREAMS_PER_CHUNK) {
    const streams = claims.slice(start, start + STREAMS_PER_CHUNK);
    await append({ type: 'StreamsSealed', data: { streams } });
  }
  const number = (sealed.seal?.number ?? 0) + 1;
  const counts = { number, events: events + (sealed.reach ? (sealed.seal?.events ?? 0) : 0) };
  const id = await append({
    type: 'SealCompleted',
    data: { ...counts, last: [last.stream, last.revision] },
  });
  await noteSeal(core, { number, revision: tip.revision, hash: tip.hash });
  return { id, ...counts, at: tip.at, digest: tip.hash };
}

/**
 * Seals what was appended since the last seal, and gives the seal that covers the log: the last
 * one again if nothing is new. It is safe beside another sealer, and to cut off half-way.
 */
export function sealLog(core: Stores, sealing: Sealing): Promise<Seal | null> {
  return core.journal.retryOnConflict(SEAL_STREAM, () => attempt(core, sealing));
}
