import assert from 'node:assert/strict';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { almanac } from '../../tests/harness/process.ts';
import { type Env, temporaryFolder } from '../../tests/harness/server.ts';
import { duration, type Figure, megabytes, note, whole } from '../figures.ts';
import { withServices } from '../services.ts';
import { median, timed } from '../timing.ts';
import { memoryOf } from '../usage.ts';
import { compareSites } from './compare.ts';
import { copyToStandIn, type History, type Size, writeHistory } from './history.ts';
import { openSite, type Site } from './site.ts';

const FULL: Size = { days: 365, events: 1_000_000, users: 5000, groups: 500, reports: 5000 };
/** The same company with a short past, which is much quicker to write and to rebuild. */
const SHORT: Size = { ...FULL, days: 30, events: 120_000 };
const SIZES = { full: FULL, short: SHORT };
const STARTS = 3;

type StoresWith = (history: History) => Promise<Env>;

/** Written once for both sets of adapters. */
const histories = new Map<Size, [History, History]>();

async function historiesOf(size: Size): Promise<[History, History]> {
  const { days, events, users, groups, reports } = size;
  const tenth = {
    days,
    events: events / 10,
    users: users / 10,
    groups: groups / 10,
    reports: reports / 10,
  };
  const both =
    histories.get(size) ?? (await Promise.all([writeHistory(tenth), writeHistory(size)]));
  histories.set(size, both);
  return both;
}

/** From launching the process until it has answered a signed-in list. */
async function startUp(stores: string, { server, admin }: Site): Promise<Figure> {
  const times: number[] = [];
  for (let start = 0; start < STARTS; start++) {
    await server.halt('SIGTERM');
    times.push(await timed(() => server.resume().then(() => admin.list('/reports/executions'))));
  }
  assert.doesNotMatch(server.output(), /Built the read models/);
  note(`Starts: ${times.map(duration).join(', ')}; then ${megabytes(memoryOf(server.pid()))}`);
  const ms = median(times);
  const work = `Start-up with 1,000,000 events, ${stores}`;
  return { work, measured: duration(ms), target: '< 3 s', met: ms < 3000 };
}

function rebuildRate(stores: string, { history, rebuildMs }: Site, least: number): Figure {
  const rate = history.events / (rebuildMs / 1000);
  return {
    work: `Rebuilding the read models, ${stores}`,
    measured: `${whole(rate)} events/s`,
    target: `≥ ${whole(least)}`,
    met: rate >= least,
  };
}

async function measure(
  stores: string,
  size: Size,
  leastRate: number,
  storesWith: StoresWith,
): Promise<Figure[]> {
  const [small, large] = await historiesOf(size);
  note(`Histories of ${whole(small.events)} and ${whole(large.events)} events are written`);
  const tenth = await openSite(small, await storesWith(small));
  // Shows that the benchmark's histories are logs that Almanac could have written.
  const verified = await almanac(['audit', 'verify'], tenth.server.env);
  assert.equal(verified.code, 0, verified.output);
  const full = await openSite(large, await storesWith(large));
  note(`Rebuilt in ${duration(tenth.rebuildMs)} and ${duration(full.rebuildMs)}`);
  const compared = await compareSites(stores, tenth, full);
  await tenth.server.stop();
  note(`Memory afterwards: ${megabytes(memoryOf(full.server.pid()))}`);
  // These two targets are for a million events.
  const ofLog =
    size === FULL ? [await startUp(stores, full), rebuildRate(stores, full, leastRate)] : [];
  await full.server.stop();
  return [...compared, ...ofLog];
}

export function measureEmbedded(past: keyof typeof SIZES): Promise<Figure[]> {
  return measure('embedded', SIZES[past], 20_000, async ({ file }) => {
    const folder = temporaryFolder();
    await copyFile(file, join(folder, 'events.sqlite'));
    return { DATA_DIR: folder };
  });
}

export function measureOnServices(past: keyof typeof SIZES): Promise<Figure[]> {
  return withServices(({ emptyStores }) =>
    measure('services', SIZES[past], 5000, async (history) => {
      const { env, eventFile } = await emptyStores();
      copyToStandIn(history, eventFile);
      return { ...env, DATA_DIR: temporaryFolder() };
    }),
  );
}
