// The sorted and filtered copies of large results that this process keeps, and the queue for making them.
import type { FileHandle } from 'node:fs/promises';
import { busy, Refusal } from '../../contracts/errors.ts';
import type { RowStream } from '../../contracts/rows.ts';
import type { Arrangement } from '../../documents/grid/blocks.ts';
import type { Plan } from '../../documents/grid/plan.ts';
import { gridTooLarge, readExtent } from '../../documents/grid/scratch.ts';
import { gridThreads } from '../../documents/grid/threads.ts';
import { openNameless } from '../../sheets/row-file/nameless.ts';
import type { Basics } from '../basics.ts';
import { createQuota } from '../runtime/quota.ts';

export interface Wanted {
  /** Requests with the same key share one copy. */
  key: string;
  plan: Plan;
  /** About the size of the rows that `open` gives. */
  bytes: number;
  open(): Promise<RowStream>;
}

export interface Reader {
  userId: string;
  /** Aborts when the reader is done or has left. Until then the copy is kept. */
  signal: AbortSignal;
}

export interface Arrangements {
  take(wanted: Wanted, reader: Reader): Promise<Arrangement>;
  /** Whether this person's new copy would be started at once. */
  hasFreeThread(userId: string): boolean;
  /** Drops the copies that nobody has read for a while. */
  sweep(): Promise<void>;
  close(): Promise<void>;
}

interface Copy {
  made: Promise<Arrangement>;
  isMade: boolean;
  readers: number;
  lastRead: number;
  /** Its size on disk or, while it is being made, the most that it may take. */
  bytes: number;
  file?: FileHandle;
  stop: AbortController;
}

const THREADS = 2;
const MOST_WAITING = { share: 25, total: 100 };
const MOST_COPIES = 200;
const KEPT_MS = 10 * 60_000;
const SWEEP_MS = 30_000;

/** Each letter typed in a search box may abandon a request, so the log must not take it for a fault. */
function stopped(): Refusal {
  return new Refusal(
    408,
    'abandoned',
    'The sort or filter was stopped, since nobody waits for it.',
  );
}

export function openArrangements({
  config,
  clock,
}: Pick<Basics, 'config' | 'clock'>): Arrangements {
  const { maxGridBytes } = config.limits;
  const threads = gridThreads();
  const turns = createQuota({ total: THREADS, share: 1 });
  const places = createQuota(MOST_WAITING);
  /** The one that was read longest ago comes first. */
  const copies = new Map<string, Copy>();
  /** Also those that were dropped, until their files are closed. */
  const onDisk = new Set<Copy>();
  const sweeper = setInterval(() => void sweep(), SWEEP_MS).unref();

  const freeBytes = (): number =>
    [...onDisk].reduce((free, { bytes }) => free - bytes, maxGridBytes);
  const unread = (): [string, Copy][] => [...copies].filter(([, { readers }]) => readers === 0);

  async function drop(key: string, copy: Copy): Promise<void> {
    if (copies.get(key) === copy) copies.delete(key);
    copy.stop.abort(stopped());
    // Only then has its thread let go of the file.
    await copy.made.catch(() => {});
    await copy.file?.close().catch(() => {});
    onDisk.delete(copy);
  }

  async function sweep(): Promise<void> {
    const old = unread().filter(([, { lastRead }]) => Math.abs(clock.now() - lastRead) >= KEPT_MS);
    await Promise.all(old.map((entry) => drop(...entry)));
  }

  async function reserveDisk(copy: Copy, needed: number): Promise<void> {
    while (freeBytes() < needed || onDisk.size >= MOST_COPIES) {
      const [oldest] = unread();
      if (!oldest) throw busy('Too many sorted or filtered results are in use (MAX_GRID_BYTES).');
      await drop(...oldest);
    }
    // Subtotals take further room, which is not known beforehand.
    copy.bytes = Math.max(needed, Math.floor(freeBytes() / THREADS));
    onDisk.add(copy);
  }

  async function write(copy: Copy, { plan, open }: Wanted): Promise<Arrangement> {
    const output = (copy.file = await openNameless());
    const runs = await openNameless();
    try {
      const files = { runs: runs.fd, output: output.fd, mostBytes: copy.bytes };
      const index = await threads.run(await open(), { plan, files }, copy.stop.signal);
      copy.bytes = (await output.stat()).size;
      copy.isMade = true;
      return { ...index, read: (extent) => readExtent(output, extent) };
    } finally {
      await runs.close();
    }
  }

  async function make(copy: Copy, wanted: Wanted, userId: string): Promise<Arrangement> {
    const { plan, bytes } = wanted;
    // A sort writes the rows twice.
    const needed = plan.sort || plan.behind?.isOrdered || plan.groupAt !== null ? 2 * bytes : bytes;
    if (needed > maxGridBytes) throw gridTooLarge();
    const leave = places.takeNow(userId, 1);
    if (!leave) {
      const { share, total } = MOST_WAITING;
      throw busy(
        `Too many sorts and filters are waiting: the limit is ${share} for each user, and ${total} in all.`,
      );
    }
    const endTurn = await turns.take(userId, 1, copy.stop.signal);
    try {
      if (!endTurn) throw stopped();
      await reserveDisk(copy, needed);
      return await write(copy, wanted);
    } catch (error) {
      // The next in turn needs the room at once.
      await copy.file?.close();
      onDisk.delete(copy);
      throw error;
    } finally {
      endTurn?.();
      leave();
    }
  }

  function start(wanted: Wanted, userId: string): Copy {
    const stop = new AbortController();
    const copy = { isMade: false, readers: 0, lastRead: clock.now(), bytes: 0, stop } as Copy;
    copy.made = make(copy, wanted, userId);
    copy.made.catch(() => drop(wanted.key, copy));
    return copy;
  }

  return {
    async take(wanted, { userId, signal }) {
      if (signal.aborted) throw stopped();
      const { key } = wanted;
      const copy = copies.get(key) ?? start(wanted, userId);
      copies.delete(key);
      copies.set(key, copy);
      copy.readers++;
      signal.addEventListener('abort', () => {
        copy.readers--;
        copy.lastRead = clock.now();
        if (copy.readers === 0 && !copy.isMade) void drop(key, copy);
      });
      return copy.made;
    },
    hasFreeThread(userId) {
      const endTurn = turns.takeNow(userId, 1);
      endTurn?.();
      return endTurn !== null;
    },
    sweep,
    async close() {
      clearInterval(sweeper);
      await Promise.all([...copies].map((entry) => drop(...entry)));
      await threads.close();
    },
  };
}
