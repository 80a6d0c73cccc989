import { createHash } from 'node:crypto';
import type { Core } from '../../core/core.ts';
import { fill } from './fill.ts';
import type { Projection } from './projection.ts';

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
