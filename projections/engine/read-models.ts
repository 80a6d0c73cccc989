import { setTimeout as sleep } from 'node:timers/promises';
import { type Position, START } from '../../adapters/event-log/port.ts';
import {
  type Condition,
  type Generation,
  GenerationDropped,
  type Group,
  type Head,
  type Query,
} from '../../adapters/read-store/port.ts';
import { Refusal } from '../../contracts/errors.ts';
import type { Core } from '../../core/core.ts';
import { unwrap } from '../../core/journal/envelope.ts';
import type { Projection, Stored } from './projection.ts';
import { schemaOf } from './rebuild.ts';
import { rememberTotals } from './totals.ts';

export interface Found<T> {
  items: T[];
  total: number;
}

/** Queries over whichever generation of read models is in use. */
export interface ReadModels {
  get<T>(projection: Projection<T>, ids: readonly string[]): Promise<Stored<T>[]>;
  find<T>(projection: Projection<T>, query: Query): Promise<Stored<T>[]>;
  /** One page, and how many records match in all. */
  page<T>(projection: Projection<T>, query: Query): Promise<Found<Stored<T>>>;
  count(projection: Projection, where: Condition[]): Promise<number>;
  group(projection: Projection, spec: Parameters<Generation['group']>[1]): Promise<Group[]>;
  /** Whether this version's read models exist, however far behind they are. */
  built(): Promise<boolean>;
  /** Waits until they hold `position`, and says whether they did in time. */
  reached(position: Position, timeoutMs: number): Promise<boolean>;
  /** For an answer or a decision that must not rest on stale records: waits, or refuses with 503. */
  current(): Promise<void>;
  /** How long the oldest event that they lack has been waiting. */
  lagMs(): Promise<number>;
}

/** What queries and the scheduler work with. */
export interface CoreWithModels extends Core {
  models: ReadModels;
}

const CURRENT_WAIT_MS = 2000;

export function readModels(
  { reads, log, clock }: Pick<Core, 'reads' | 'log' | 'clock'>,
  projections: Projection[],
): ReadModels {
  const schema = schemaOf(projections);
  const totalOf = rememberTotals(reads);

  async function inUse<T>(query: (generation: Generation, head: Head) => Promise<T>): Promise<T> {
    const head = await reads.head();
    if (head?.schema !== schema) {
      throw new Refusal(
        503,
        'unavailable',
        'The read models are being built. Please try again shortly.',
      );
    }
    try {
      return await query(reads.generation(head.generation), head);
    } catch (error) {
      const swapped =
        error instanceof GenerationDropped && (await reads.head())?.generation !== head.generation;
      if (swapped) return inUse(query);
      throw error;
    }
  }

  const models: ReadModels = {
    get: (projection, ids) => inUse((generation) => generation.get(projection.name, ids)),
    find: (projection, query) => inUse((generation) => generation.find(projection.name, query)),
    count: (projection, where) => inUse((_, head) => totalOf(head, projection, where)),
    group: (projection, spec) => inUse((generation) => generation.group(projection.name, spec)),

    page: <T>(projection: Projection<T>, query: Query) =>
      inUse(async (generation, head) => {
        const items = await generation.find<Stored<T>>(projection.name, query);
        const { offset = 0, limit = Infinity, where = [] } = query;
        const isLast = items.length < limit && (items.length > 0 || offset === 0);
        return {
          items,
          total: isLast ? offset + items.length : await totalOf(head, projection, where),
        };
      }),

    built: async () => (await reads.head())?.schema === schema,

    async reached(position, timeoutMs) {
      const deadline = performance.now() + timeoutMs;
      for (let wait = 1; ; wait = Math.min(wait * 1.5, 50)) {
        const head = await reads.head();
        if (head?.schema === schema && head.checkpoint >= position) return true;
        if (performance.now() >= deadline) return false;
        await sleep(wait);
      }
    },

    async current() {
      if (await models.reached(await log.end(), CURRENT_WAIT_MS)) return;
      throw new Refusal(
        503,
        'projections_lagging',
        'The read models are behind the event log. Please try again shortly.',
      );
    },

    async lagMs() {
      const after = (await reads.head())?.checkpoint ?? START;
      for await (const [oldest] of log.readAll({ after })) {
        if (oldest) return Math.max(0, clock.now() - Date.parse(unwrap(oldest).at));
      }
      return 0;
    },
  };
  return models;
}
