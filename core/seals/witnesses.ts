import { type Position, START, type StoredEvent } from '../../adapters/event-log/port.ts';
import { SEAL_STREAM } from '../../contracts/seals.ts';
import type { Core } from '../core.ts';
import { META } from '../installation.ts';
import { eventAt, storedHash } from './raw.ts';

// A log cannot show that its own end was cut off. The other stores remember what it once held.

export interface Remembered {
  eventId: string;
  stream: string;
  revision: number;
}

/** The events that the read models have seen after one position, up to and including another. */
export type Recall = (after: Position, until: Position) => Promise<Remembered[]>;

/** A stretch of the log, and the events that were once in it and no longer are. */
export interface Stretch {
  events: StoredEvent[];
  lost: Remembered[];
}

export interface NotedSeal {
  number: number;
  revision: number;
  hash: string;
}

const LAST_SEAL = 'last-seal';

/** Reads the log after `after`, and compares what follows `sealed` with the read models. */
export async function* readWitnessed(
  { log, reads }: Pick<Core, 'log' | 'reads'>,
  recall: Recall,
  { after, sealed }: { after: Position; sealed: Position },
): AsyncGenerator<Stretch> {
  // In this order, a checkpoint beyond the end cannot come from new events.
  const checkpoint = (await reads.head())?.checkpoint ?? START;
  const until = await log.end();
  let compared = sealed;
  for await (const events of log.readAll({ after, until })) {
    const reached = events.at(-1)?.position ?? START;
    const ids = new Set(events.map(({ id }) => id));
    const seen = reached > compared ? await recall(compared, reached) : [];
    if (reached > compared) compared = reached;
    yield { events, lost: seen.filter(({ eventId }) => !ids.has(eventId)) };
  }
  if (checkpoint > until) yield { events: [], lost: await recall(until, checkpoint) };
}

/** The last seal that the state store was told of, if the log no longer holds it. */
export async function lostSeal({
  log,
  state,
}: Pick<Core, 'log' | 'state'>): Promise<NotedSeal | null> {
  const noted = await state.get<NotedSeal>(META, LAST_SEAL);
  if (!noted) return null;
  return storedHash(await eventAt(log, SEAL_STREAM, noted.revision)) === noted.hash ? null : noted;
}

/** The note of a lost seal stays, so that sealing again cannot cover up the loss. */
export async function noteSeal(core: Pick<Core, 'log' | 'state'>, seal: NotedSeal): Promise<void> {
  if (!(await lostSeal(core))) await core.state.set(META, LAST_SEAL, seal);
}
