import { INSTALLATION_STREAM } from '../../contracts/installation.ts';
import type { Core } from '../../core/core.ts';
import { loadInstallation } from '../../core/installation.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { underLease } from '../../core/runtime/leases.ts';
import { pause } from '../../core/runtime/tasks.ts';
import type { Settings } from '../settings.ts';
import { playHistory } from './history.ts';
import { fillSampleWarehouse } from './sample-warehouse.ts';

export const DEMO_NOTICE =
  'Demo accounts, whose passwords are public: admin / admin123, user / user123, auditor / auditor123';

export function checkDemoSettings({ HOST, DEMO_EXPOSED }: Settings): void {
  if (DEMO_EXPOSED || /^(localhost|127(\.\d+){3}|::1)$/.test(HOST)) return;
  throw new Error(
    `The demo's passwords are public, so it listens on HOST ${HOST} only with DEMO_EXPOSED=1`,
  );
}

async function seed(core: Core): Promise<void> {
  const isSeeded = (await loadInstallation(core))?.isDemo;
  if (!isSeeded && (await core.access.current()).usersEverCreated > 0) {
    throw new Error(
      '--demo needs empty stores or a finished demo, and these hold other data. Start without --demo, or use another DATA_DIR.',
    );
  }
  await fillSampleWarehouse(core);
  if (isSeeded) return;
  await playHistory(core);
  await core.journal.record(INSTALLATION_STREAM, [{ type: 'DemoSeeded', data: {} }], causedBy());
}

/** Sets the demo up, or brings its orders up to today. Servers that start together take turns. */
export async function seedDemo(core: Core): Promise<void> {
  let done = false;
  while (!done) {
    await underLease(core, 'demo', async () => {
      await seed(core);
      done = true;
    });
    if (!done) await pause(250, core.tasks.stopping);
  }
}
