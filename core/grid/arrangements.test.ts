import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { DEFAULT_LIMITS } from '../../contracts/limits.ts';
import { decodeRows } from '../../contracts/rows.ts';
import { partOf } from '../../documents/document.suite.ts';
import { type Arrangement, rowsFrom } from '../../documents/grid/blocks.ts';
import { planOf } from '../../documents/grid/plan.ts';
import { tableOf } from '../../documents/table.ts';
import type { Clock } from '../clock/clock.ts';
import type { Config } from '../config.ts';
import { type Arrangements, openArrangements } from './arrangements.ts';

/** A hundred rows of ten bytes. */
const part = partOf(
  { id: 'integer' },
  Array.from({ length: 100 }, (_, at) => [String(100_000_000 + at)]),
);
const plan = planOf(await tableOf(part), { sort: ['id', 'DESC'] }, { locale: 'en', hidden: [] });

let arrangements: Arrangements;
let folder: string;
let now: number;
let opened: string[];

beforeEach(() => {
  [now, opened] = [0, []];
  folder = mkdtempSync(join(tmpdir(), 'almanac-test-'));
  vi.stubEnv('TMPDIR', folder);
  // Room for one copy, and for the making of another.
  const config = { limits: { ...DEFAULT_LIMITS, maxGridBytes: 3000 } } as Config;
  arrangements = openArrangements({ config, clock: { now: () => now } as Clock });
});
afterEach(async () => {
  await arrangements.close();
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

function read(key: string, { open = part.open, bytes = 1000 } = {}) {
  const reader = new AbortController();
  const wanted = { key, plan, bytes, open: () => (opened.push(key), open()) };
  const copy = arrangements.take(wanted, { userId: 'ann', signal: reader.signal });
  copy.catch(() => {});
  return { copy, leave: () => reader.abort() };
}

async function firstOf(copy: Promise<Arrangement>): Promise<unknown> {
  for await (const { bytes } of rowsFrom(await copy, 0).chunks) return decodeRows(bytes)[0]?.[0];
}

it('shares a copy that has no name on disk, and drops it ten minutes after its last reader', async () => {
  const [one, other] = [read('a'), read('a')];
  one.leave();
  expect(await firstOf(other.copy)).toBe('100000099');
  expect(opened).toEqual(['a']);
  expect(readdirSync(folder).filter((name) => name.startsWith('almanac'))).toEqual([]);

  now += 10 * 60_000;
  await arrangements.sweep();
  expect(await firstOf(other.copy)).toBe('100000099');
  other.leave();
  now += 10 * 60_000;
  await arrangements.sweep();
  await expect(firstOf(other.copy)).rejects.toThrow('file closed');
});

it('makes room by dropping a copy that nobody reads, and no other', async () => {
  const [a, b] = [read('a'), read('b')];
  await Promise.all([a.copy, b.copy]);
  await expect(read('c').copy).rejects.toMatchObject({ status: 429 });
  a.leave();
  expect(await firstOf(read('c').copy)).toBe('100000099');
  await expect(firstOf(a.copy)).rejects.toThrow('file closed');
  expect(await firstOf(b.copy)).toBe('100000099');
  // It writes more than it was thought to need.
  await expect(read('d', { bytes: 10 }).copy).rejects.toMatchObject({ status: 413 });
});

it('stops work that nobody waits for, and refuses more than may wait', async () => {
  const source = { chunks: 0, isClosed: false };
  async function* endless() {
    try {
      for (; ; source.chunks++) yield { bytes: Buffer.from('1\n'), rows: 1 };
    } finally {
      source.isClosed = true;
    }
  }
  const running = read('endless', {
    open: async () => ({ columns: [{ name: 'id', type: 'integer' }], chunks: endless() }),
  });
  const waiting = Array.from({ length: 24 }, (_, at) => read(String(at)));
  await expect(read('more').copy).rejects.toThrow('the limit is 25 for each user');
  await vi.waitFor(() => expect(source.chunks).toBeGreaterThan(3), 30_000);

  for (const { leave } of [...waiting, running]) leave();
  await expect(running.copy).rejects.toThrow('was stopped');
  expect(source.isClosed).toBe(true);
  expect(await firstOf(read('next').copy)).toBe('100000099');
  expect(opened).toEqual(['endless', 'next']);
});

it('passes on a failure to read the rows, and does not keep it', async () => {
  async function* damaged() {
    yield { bytes: Buffer.from('1\n'), rows: 1 };
    throw new Error('Cut short');
  }
  const { columns } = await part.open();
  const failing = read('a', { open: async () => ({ columns, chunks: damaged() }) });
  await expect(failing.copy).rejects.toThrow('Cut short');
  expect(await firstOf(read('a').copy)).toBe('100000099');
});
