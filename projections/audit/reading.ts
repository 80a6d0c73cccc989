import type { Position } from '../../adapters/event-log/port.ts';
import type { Condition, Query, Scalar } from '../../adapters/read-store/port.ts';
import { auditMessages } from '../../contracts/audit.ts';
import { Refusal } from '../../contracts/errors.ts';
import { isoNow } from '../../core/clock/clock.ts';
import type { Core } from '../../core/core.ts';
import type { Projection, Stored } from '../engine/projection.ts';
import type { ReadModels } from '../engine/read-models.ts';

/** Read models that hold every event up to `end`. An audit answer is never silently stale. */
export interface Reading {
  end: Position;
  /** When the reading began. */
  at: string;
  read<T>(query: (models: ReadModels) => Promise<T>): Promise<T>;
}

const WAIT_MS = 3000;
const RECORDS_PER_READ = 2000;

export async function readingNow({
  log,
  reads,
  models,
  clock,
}: Pick<Core, 'log' | 'reads' | 'clock'> & { models: ReadModels }): Promise<Reading> {
  const end = await log.end();

  /** Gives the generation of read models that has got so far. */
  async function caughtUp(): Promise<string> {
    const head = await reads.head();
    if (head && head.checkpoint >= end) return head.generation;
    if (await models.reached(end, WAIT_MS)) return caughtUp();
    throw new Refusal(503, 'projections_lagging', auditMessages.lagging);
  }

  let generation = await caughtUp();
  return {
    end,
    at: isoNow(clock),
    async read(query) {
      for (;;) {
        const before = generation;
        const answer = await query(models);
        // A rebuild may have swapped in read models that are further back.
        generation = await caughtUp();
        if (generation === before) return answer;
      }
    },
  };
}

function beyond(
  last: { id: string },
  { field, direction }: NonNullable<Query['sort']>,
): Condition[] {
  const value = (last as Record<string, Scalar>)[field] ?? null;
  const [past, pastOrAt] =
    direction === 'asc' ? (['gt', 'gte'] as const) : (['lt', 'lte'] as const);
  const pastId: Condition = { op: past, field: 'id', value: last.id };
  if (field === 'id') return [pastId];
  return [
    { op: pastOrAt, field, value },
    { op: 'any', of: [{ op: past, field, value }, pastId] },
  ];
}

/** Every match, in batches. Each goes on from the last record, so new ones shift nothing. */
export async function* everyRecord<T>(
  { read }: Reading,
  projection: Projection<T>,
  { where, sort }: Required<Pick<Query, 'where' | 'sort'>>,
): AsyncGenerator<Stored<T>[]> {
  for (let rest = where; ;) {
    const query = { where: rest, sort, limit: RECORDS_PER_READ };
    const batch = await read((models) => models.find(projection, query));
    yield batch;
    const last = batch.at(RECORDS_PER_READ - 1);
    if (!last) return;
    // First, because SQLite ranges over an index by the first bound that it meets.
    rest = [...beyond(last, sort), ...where];
    await new Promise(setImmediate);
  }
}
