import { setTimeout as sleep } from 'node:timers/promises';
import type { Position } from '../../adapters/event-log/port.ts';
import { executionStream } from '../../domain/executions.ts';
import type { Basics } from '../basics.ts';

/** The state store's space in which each process lists its unfinished executions. */
const HEARTBEATS = 'execution-lists';
/** The space that holds the rows which each running execution has read. */
const PROGRESS = 'execution-heartbeats';
export const BEAT_MS = 500;
export const SILENCE_MS = 10_000;

/** An unfinished execution of this process. Its owner keeps `rows` up to date. */
export interface WatchedRun {
  id: string;
  rows: number;
  onCancel(): void;
}

/** Looks after all of a process's executions in one loop, so that a waiting one costs nothing. */
export interface RunWatch {
  /** Shows the run as alive and tells it of a cancel, until the function it gives is called. */
  add(run: WatchedRun): () => void;
  /** The ids of the executions that any live process has in hand. */
  liveIds(): Promise<Set<string>>;
}

type Stores = Pick<Basics, 'state' | 'log' | 'tasks' | 'config'>;

export async function rowsSoFar({ state }: Pick<Basics, 'state'>, id: string): Promise<number> {
  return (await state.get<number>(PROGRESS, id)) ?? 0;
}

export function watchRuns({ state, log, tasks, config }: Stores): RunWatch {
  const byStream = new Map<string, WatchedRun>();
  /** Their streams have not been read since they were added. */
  const unread = new Set<WatchedRun>();
  let readUpTo: Position | null = null;
  let isBeating = false;

  const ownIds = (): string[] => [...byStream.values()].map(({ id }) => id);

  async function report(): Promise<void> {
    if (!config.soleServer) await state.set(HEARTBEATS, tasks.processId, ownIds(), SILENCE_MS);
    const reading = [...byStream.values()].filter(({ rows }) => rows > 0);
    await Promise.all(reading.map(({ id, rows }) => state.set(PROGRESS, id, rows, SILENCE_MS)));
  }

  /** Any event after its start ends a run. */
  async function lookForEnds(): Promise<void> {
    readUpTo ??= await log.end();
    for (const run of [...unread]) {
      if ((await log.readStream(executionStream(run.id), { from: 1 })).length > 0) run.onCancel();
      unread.delete(run);
    }
    for await (const events of log.readAll({ after: readUpTo })) {
      for (const { stream, revision, position } of events) {
        if (revision > 0) byStream.get(stream)?.onCancel();
        readUpTo = position;
      }
    }
  }

  async function beat(): Promise<void> {
    isBeating = true;
    const underWay = new Set<() => Promise<void>>();
    while (byStream.size > 0) {
      await sleep(BEAT_MS, undefined, { ref: false });
      // A store that is away holds up neither a query nor the other store. A later beat tries again.
      for (const job of byStream.size > 0 ? [report, lookForEnds] : []) {
        if (underWay.has(job)) continue;
        underWay.add(job);
        void Promise.allSettled([job()]).then(() => underWay.delete(job));
      }
    }
    readUpTo = null;
    isBeating = false;
  }

  return {
    add(run) {
      const stream = executionStream(run.id);
      byStream.set(stream, run);
      unread.add(run);
      if (!isBeating) void beat();
      return () => {
        byStream.delete(stream);
        unread.delete(run);
      };
    },
    async liveIds() {
      const ids = new Set(ownIds());
      if (config.soleServer) return ids;
      for await (const { value } of state.entries<string[]>(HEARTBEATS))
        value.forEach((id) => ids.add(id));
      return ids;
    },
  };
}
