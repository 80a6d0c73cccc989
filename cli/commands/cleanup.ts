import { cleanUp, serversRetainDays } from '../../core/administration/cleanup.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { clockInDoubt } from '../../core/clock/doubt.ts';
import type { Core } from '../../core/core.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { readEnvironment } from '../environment.ts';
import { withInstallation } from '../open-core.ts';

/** Cron runs this with nobody watching, and often without the server's settings. */
async function objection(core: Core): Promise<string | null> {
  const [here, servers] = [core.config.retainDays, await serversRetainDays(core)];
  if (servers !== null && here < servers) {
    return `RETAIN_DAYS is ${here} here, but ${servers} on the server. Set it to the same, or add --force`;
  }
  if (!(await clockInDoubt(core))) return null;
  return `The clock has jumped in the last day, or no server has run for long. It reads ${isoNow(core.clock)}. If that is right, add --force`;
}

export async function cleanupCommand(options: { demo?: boolean; force?: boolean }): Promise<void> {
  const { message } = await withInstallation(readEnvironment(options.demo), async (core) => {
    const problem = options.force ? null : await objection(core);
    if (problem) throw new Error(`${problem}. Nothing was removed.`);
    return cleanUp(core, causedBy());
  });
  console.log(message);
}
