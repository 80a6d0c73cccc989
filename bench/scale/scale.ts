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
import { copyToStandIn, type History, writeHistory } from './history.ts';
import { openSite, type Site } from './site.ts';

const FULL = { events: 1_000_000, users: 5000, reports: 5000 };
const TENTH = { events: 100_000, users: 500, reports: 500 };
const STARTS = 3;

/** Written once for both sets of adapters. */
let histories: Promise<[History, History]> | undefined;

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
  leastRate: number,
  storesWith: (history: History) => Promise<Env>,
): Promise<Figure[]> {
  const [small, large] = await (histories ??= Promise.all([
    writeHistory(TENTH),
    writeHistory(FULL),
  ]));
  note(`Histories of ${whole(small.events)} and ${whole(large.events)} events are written`);
  const tenth = await openSite(small, await storesWith(small));
  // Shows that the benchmark's histories are logs that Almanac could have written.
  const verified = await almanac(['audit', 'verify'], tenth.server.env);
  assert.equal(verified.code, 0, verified.output);
  const full = await openSite(large, await storesWith(large));
  note(`Rebuilt in ${duration(tenth.rebuildMs)} and ${duration(full.rebuildMs)}`);
  const compared = await compareSites(stores, tenth, full);
  await tenth.server.stop();
  const started = await startUp(stores, full);
  await full.server.stop();
  return [...compared, started, rebuildRate(stores, full, leastRate)];
}

export function measureEmbedded(): Promise<Figure[]> {
  return measure('embedded', 20_000, async ({ file }) => {
    const folder = temporaryFolder();
    await copyFile(file, join(folder, 'events.sqlite'));
    return { DATA_DIR: folder };
  });
}

export function measureOnServices(): Promise<Figure[]> {
  return withServices(({ emptyStores }) =>
    measure('services', 5000, async (history) => {
      const { env, eventFile } = await emptyStores();
      copyToStandIn(history, eventFile);
      return { ...env, DATA_DIR: temporaryFolder() };
    }),
  );
}
