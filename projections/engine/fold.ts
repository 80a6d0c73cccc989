import type { StoredEvent } from '../../adapters/event-log/port.ts';
import type { Doc, Generation } from '../../adapters/read-store/port.ts';
import { messageOf } from '../../contracts/errors.ts';
import type { RecordedEvent } from '../../contracts/events.ts';
import { unwrap } from '../../core/journal/envelope.ts';
import type { Change, Projection } from './projection.ts';

/** An event that a projection cannot handle. It stops the projections, and is never skipped. */
export class ProjectionFailure extends Error {
  override readonly name = 'ProjectionFailure';
}

type Place = Pick<StoredEvent, 'stream' | 'revision' | 'type'>;

function handling<In, Out>(event: Place, work: (input: In) => Out, input: In): Out {
  try {
    return work(input);
  } catch (cause) {
    const place = `${event.type}, revision ${event.revision} of ${event.stream}`;
    throw new ProjectionFailure(`Projections are stopped at ${place}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

export function unwrapAll(batch: StoredEvent[]): RecordedEvent[] {
  return batch.map((stored) => handling(stored, unwrap, stored));
}

/** Each change makes a record of its own, so there is nothing to load, look up or copy. */
function newRecords(projection: Projection, events: RecordedEvent[]): Doc[] {
  const docs: Doc[] = [];
  for (const event of events) {
    for (const { id, apply } of handling(event, projection.changes, event)) {
      const record = handling(event, apply, undefined);
      if (record) docs.push(Object.assign(record, { id, position: event.position }));
    }
  }
  return docs;
}

/** Folds events into the records that `load` gives, and gives the records that changed. */
export async function fold(
  projection: Projection,
  events: RecordedEvent[],
  load: (ids: string[]) => Promise<Doc[]>,
): Promise<Doc[]> {
  if (projection.appendOnly) return newRecords(projection, events);
  const steps: { event: RecordedEvent; change: Change<unknown> }[] = [];
  for (const event of events) {
    for (const change of handling(event, projection.changes, event)) steps.push({ event, change });
  }
  if (steps.length === 0) return [];
  const loaded = await load([...new Set(steps.map(({ change }) => change.id))]);
  const records = new Map(loaded.map((doc) => [doc.id, doc]));
  const changed = new Map<string, Doc>();
  for (const { event, change } of steps) {
    const current = records.get(change.id);
    if (current && current.position >= event.position) continue;
    const next = handling(event, change.apply, current);
    if (next === undefined) continue;
    // On Node 20, each field added after a spread costs more than this whole copy.
    const doc: Doc = Object.assign({}, next, { id: change.id, position: event.position });
    records.set(doc.id, doc);
    changed.set(doc.id, doc);
  }
  return [...changed.values()];
}

/** Applies a batch to a generation. Applying it again, or late, changes nothing. */
export async function project(
  generation: Generation,
  projections: Projection[],
  batch: StoredEvent[],
): Promise<void> {
  const events = unwrapAll(batch);
  await Promise.all(
    projections.map(async (projection) => {
      const { name } = projection;
      const docs = await fold(projection, events, (ids) => generation.get(name, ids));
      if (docs.length > 0) await generation.put(name, docs);
    }),
  );
}
