import { createHash } from 'node:crypto';
import { type EventLog, type Position, START } from '../../adapters/event-log/port.ts';
import type { Doc, Generation } from '../../adapters/read-store/port.ts';
import type { RecordedEvent } from '../../contracts/events.ts';
import type { Core } from '../../core/core.ts';
import { fold, unwrapAll } from './fold.ts';
import type { Projection } from './projection.ts';

/** Folded in memory together, so that most records are written once. */
const EVENTS_PER_WRITE = 10_000;
const MOST_HELD = 20_000;

interface Filler {
  add(events: RecordedEvent[]): Promise<void>;
  flush(): Promise<void>;
}

/**
 * Inserts new records at once, which is much quicker than replacing. One that changes again later,
 * as a user does at every sign-in, is likely to go on changing, and so is held back in memory.
 */
function filler(generation: Generation, projection: Projection): Filler {
  const { name, appendOnly } = projection;
  const written = new Set<string>();
  const held = new Map<string, Doc>();

  async function load(ids: string[]): Promise<Doc[]> {
    const known = ids.filter((id) => written.has(id));
    const missing = known.filter((id) => !held.has(id));
    const stored = missing.length > 0 ? await generation.get(name, missing) : [];
    return [...stored, ...known.flatMap((id) => held.get(id) ?? [])];
  }

  async function flush(): Promise<void> {
    await generation.put(name, [...held.values()]);
    held.clear();
  }

  async function add(events: RecordedEvent[]): Promise<void> {
    const fresh: Doc[] = [];
    for (const doc of await fold(projection, events, load)) {
      if (written.has(doc.id)) held.set(doc.id, doc);
      else fresh.push(doc);
      if (!appendOnly) written.add(doc.id);
    }
    await generation.insert(name, fresh);
    if (held.size > MOST_HELD) await flush();
  }

  return { add, flush };
}

/** Folds the whole log into an empty generation. The next events are read while the last are stored. */
async function fill(
  log: EventLog,
  generation: Generation,
  { projections, signal }: { projections: Projection[]; signal?: AbortSignal },
): Promise<{ checkpoint: Position; events: number }> {
  const fillers = projections.map((projection) => filler(generation, projection));
  const reached = { checkpoint: START, events: 0 };
  let pending: RecordedEvent[] = [];
  let writing: Promise<unknown> = Promise.resolve();

  async function startWriting(): Promise<void> {
    await writing;
    const events = pending;
    pending = [];
    writing = Promise.all(fillers.map((each) => each.add(events)));
    // It may fail before its turn to be awaited.
    writing.catch(() => {});
  }

  try {
    for await (const batch of log.readAll()) {
      signal?.throwIfAborted();
      pending.push(...unwrapAll(batch));
      reached.checkpoint = batch.at(-1)?.position ?? reached.checkpoint;
      reached.events += batch.length;
      if (pending.length >= EVENTS_PER_WRITE) await startWriting();
    }
    await startWriting();
  } finally {
    await writing;
  }
  await Promise.all(fillers.map((each) => each.flush()));
  return reached;
}

export interface Rebuild {
  projections: Projection[];
  installationId: string;
  signal?: AbortSignal;
}

/** Every collection is also indexed by position, which is how totals find what has changed. */
function indexed(projections: Projection[]): Projection[] {
  return projections.map((each) => ({ ...each, indexes: [...each.indexes, ['position']] }));
}

export function schemaOf(projections: Projection[]): string {
  const shapes = indexed(projections).map(({ name, version, indexes }) => [name, version, indexes]);
  return createHash('sha256').update(JSON.stringify(shapes)).digest('hex').slice(0, 16);
}

/**
 * Fills a new generation of read models from the log and swaps it in, while the old one serves.
 * Gives the number of events read.
 */
export async function rebuild(
  core: Pick<Core, 'log' | 'reads' | 'clock'>,
  options: Rebuild,
): Promise<number> {
  const { reads } = core;
  const { projections, installationId } = options;
  const replaces = (await reads.head())?.generation ?? null;
  const generation = `g${core.clock.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
  await reads.create(generation, projections);
  try {
    const { checkpoint, events } = await fill(core.log, reads.generation(generation), options);
    await reads.index(generation, indexed(projections));
    const head = { generation, checkpoint, schema: schemaOf(projections), installationId };
    if (!(await reads.activate(head, replaces))) throw new Error('Another rebuild finished first');
    for (const old of await reads.generations())
      if (old < generation || old === replaces) await reads.drop(old);
    return events;
  } catch (error) {
    // If the store is away, the next rebuild clears up.
    await reads.drop(generation).catch(() => {});
    throw error;
  }
}
