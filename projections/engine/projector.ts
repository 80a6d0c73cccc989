import type { StoredEvent } from '../../adapters/event-log/port.ts';
import { GenerationDropped, type Head } from '../../adapters/read-store/port.ts';
import { deliveryEvents } from '../../contracts/delivery-events.ts';
import type { Core } from '../../core/core.ts';
import { META } from '../../core/installation.ts';
import { underLease } from '../../core/runtime/leases.ts';
import { pause } from '../../core/runtime/tasks.ts';
import { project, ProjectionFailure } from './fold.ts';
import { rebuild, type Rebuild, schemaOf } from './rebuild.ts';

const PROJECTOR_LEASE = 'projector';
const FAILURE = 'projection-failure';
const STANDBY_MS = 1000;
const SWAP_CHECK_MS = 1000;
const GATHER_MS = 200;
const LARGE_BATCH = 200;

/** Why the projections are stopped, if an event stopped them. */
export function projectionFailure({ state }: Pick<Core, 'state'>): Promise<string | null> {
  return state.get<string>(META, FAILURE);
}

/** Ends when a rebuild has swapped in another generation, whose checkpoint may be further back. */
async function untilSwapped({ reads }: Core, head: Head, signal: AbortSignal): Promise<void> {
  for (;;) {
    await pause(SWAP_CHECK_MS, signal);
    if (signal.aborted || (await reads.head())?.generation !== head.generation) return;
  }
}

/**
 * A batch costs much the same whatever its size, and nobody waits for a mailer's progress. So when
 * many reports fall due, it is better to let their events gather.
 */
function isMailTraffic(batch: StoredEvent[]): boolean {
  const isSeveral = new Set(batch.map(({ stream }) => stream)).size > 1;
  return (
    isSeveral && batch.length < LARGE_BATCH && batch.every(({ type }) => type in deliveryEvents)
  );
}

async function follow(
  core: Core,
  head: Head,
  { projections }: Rebuild,
  lease: AbortSignal,
): Promise<void> {
  const { log, reads, state } = core;
  const done = new AbortController();
  const end = (): void => done.abort();
  lease.addEventListener('abort', end, { signal: done.signal });
  if (lease.aborted) return end();
  untilSwapped(core, head, done.signal).then(end, end);

  let failed = (await projectionFailure(core)) !== null;
  try {
    if (failed && (await log.end()) <= head.checkpoint) await state.take(META, FAILURE);
    for await (const batch of log.subscribe(head.checkpoint, done.signal)) {
      await project(reads.generation(head.generation), projections, batch);
      if (!(await reads.advance(head.generation, batch.at(-1)?.position ?? head.checkpoint)))
        return;
      if (failed) await state.take(META, FAILURE);
      failed = false;
      if (isMailTraffic(batch)) await pause(GATHER_MS, done.signal);
    }
  } catch (error) {
    if (!(error instanceof GenerationDropped)) throw error;
  } finally {
    end();
  }
}

async function lead(core: Core, options: Rebuild, signal: AbortSignal): Promise<void> {
  const schema = schemaOf(options.projections);
  try {
    while (!signal.aborted) {
      const head = await core.reads.head();
      if (head?.schema === schema) await follow(core, head, options, signal);
      else
        core.logger.info(
          { events: await rebuild(core, { ...options, signal }) },
          'Built the read models',
        );
    }
  } catch (error) {
    if (error instanceof ProjectionFailure) await core.state.set(META, FAILURE, error.message);
    if (!signal.aborted) throw error;
  }
}

/** Keeps the read models up to date while this process holds the lease, and stands by otherwise. */
export function startProjector(core: Core, options: Rebuild): void {
  core.tasks.repeat('Projecting', STANDBY_MS, () =>
    underLease(core, PROJECTOR_LEASE, (signal) => lead(core, options, signal)),
  );
}
