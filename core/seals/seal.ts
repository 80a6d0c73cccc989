import { START, type StoredEvent } from '../../adapters/event-log/port.ts';
import type { Seal } from '../../contracts/audit.ts';
import { SEAL_STREAM, type SealEvent } from '../../contracts/seals.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { lastKeyChange } from './inherited.ts';
import { lastSeal, type Sealed } from './last-seal.ts';
import { hashBefore, isAuthentic, storedHash } from './raw.ts';
import { noteSeal, readWitnessed, type Recall } from './witnesses.ts';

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
