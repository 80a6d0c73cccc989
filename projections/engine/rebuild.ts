import { createHash } from 'node:crypto';
import { type Position, START, type StoredEvent } from '../../adapters/event-log/port.ts';
import type { Generation } from '../../adapters/read-store/port.ts';
import type { Core } from '../../core/core.ts';
import { fold, unwrapAll } from './fold.ts';
import type { Projection } from './projection.ts';

/** Folded in memory together, so that most records are written once. */
const EVENTS_PER_WRITE = 10_000;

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

/** Remembers which records it has written, because inserting is much quicker than replacing. */
function filler(
  generation: Generation,
  projection: Projection,
): (events: ReturnType<typeof unwrapAll>) => Promise<void> {
  const written = new Set<string>();
  return async (events) => {
    const docs = await fold(projection, events, (ids) =>
      generation.get(
        projection.name,
        ids.filter((id) => written.has(id)),
      ),
    );
    await generation.put(
      projection.name,
      docs.filter(({ id }) => written.has(id)),
    );
    await generation.insert(
      projection.name,
      docs.filter(({ id }) => !written.has(id)),
    );
    if (!projection.appendOnly) for (const { id } of docs) written.add(id);
  };
}

async function fill(
  { log }: Pick<Core, 'log'>,
  generation: Generation,
  { projections, signal }: Rebuild,
): Promise<{ checkpoint: Position; events: number }> {
  const fillers = projections.map((projection) => filler(generation, projection));
  const reached = { checkpoint: START, events: 0 };
  let pending: StoredEvent[] = [];

  async function write(): Promise<void> {
    const events = unwrapAll(pending);
    pending = [];
    await Promise.all(fillers.map((each) => each(events)));
    reached.checkpoint = events.at(-1)?.position ?? reached.checkpoint;
    reached.events += events.length;
  }

  for await (const batch of log.readAll()) {
    signal?.throwIfAborted();
    pending.push(...batch);
    if (pending.length >= EVENTS_PER_WRITE) await write();
  }
  await write();
  return reached;
}

/**
 * Fills a new generation of read models from the log and swaps it in, while the old one serves.
 * Gives the number of events read.
 */
export async function rebuild(
  core: Pick<Core, 'log' | 'reads'>,
  options: Rebuild,
): Promise<number> {
  const { reads } = core;
  const { projections, installationId } = options;
  const replaces = (await reads.head())?.generation ?? null;
  const generation = `g${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
  await reads.create(generation, projections);
  try {
    const { checkpoint, events } = await fill(core, reads.generation(generation), options);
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
