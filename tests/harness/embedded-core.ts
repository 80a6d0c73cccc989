import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { openCore } from '../../cli/open-core.ts';
import { parseSettings } from '../../cli/settings.ts';
import { systemClock } from '../../core/clock/clock.ts';
import { SECRET_KEY, temporaryFolder } from './server.ts';

/** The real embedded stores, in this process and with no role running. They close with the test. */
export async function embeddedCore(
  dataDir = temporaryFolder(),
  key = SECRET_KEY,
  clock = systemClock,
) {
  const environment = {
    settings: parseSettings({ SECRET_KEY: key }),
    demo: false,
    dataDir,
    onServices: false,
  };
  const { core, close } = await openCore(environment, pino({ enabled: false }), clock);
  onTestFinished(async () => {
    await core.tasks.stop(5000);
    await close();
  });
  return { ...core, dataDir };
}
