import { setTimeout as sleep } from 'node:timers/promises';
import { spawnServer } from '../tests/harness/process.ts';
import { type Figure, megabytes } from './figures.ts';
import { cpuMsOf, peakMemoryDuring } from './usage.ts';

const SETTLE_MS = 5000;
const WINDOW_MS = 60_000;

/** The demo, restarted once it has been seeded, and left alone after one look at the dashboard. */
export async function measureIdle(): Promise<Figure[]> {
  const server = await spawnServer({ demo: true });
  await server.halt('SIGTERM');
  await server.resume();
  await (await server.admin()).ok('GET', '/dashboard');
  await sleep(SETTLE_MS);
  const cpuBefore = cpuMsOf(server.pid());
  const memory = await peakMemoryDuring(server.pid(), () => sleep(WINDOW_MS));
  const percent = (100 * (cpuMsOf(server.pid()) - cpuBefore)) / WINDOW_MS;
  await server.stop();
  return [
    {
      work: 'Idle memory, embedded',
      measured: megabytes(memory),
      target: '< 200 MB',
      met: memory < 200e6,
    },
    {
      work: 'Idle share of a core, embedded',
      measured: `${percent.toFixed(2)}%`,
      target: '< 2%',
      met: percent < 2,
    },
  ];
}
