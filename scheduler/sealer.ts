import { once } from 'node:events';
import type { Core } from '../core/core.ts';
import { causedBy } from '../core/journal/cause.ts';
import { underLease } from '../core/runtime/leases.ts';
import { sealLog } from '../core/seals/seal.ts';
import type { Recall } from '../core/seals/witnesses.ts';

const LAST_SEAL_MS = 3000;

/** Seals at the start, every `SEAL_MINUTES`, and once more when the process is asked to stop. */
export function startSealer(core: Core, recall: Recall): void {
  const { tasks, config } = core;

  async function sealUntil(signal: AbortSignal): Promise<void> {
    try {
      await sealLog(core, { recall, cause: causedBy(), signal });
    } catch (error) {
      // The next seal covers what this one did not get to.
      if (!signal.aborted) throw error;
    }
  }

  tasks.repeat('Sealing the log', config.sealMinutes * 60_000, () =>
    underLease(core, 'sealer', sealUntil),
  );
  tasks.run('Sealing the log before the stop', async () => {
    if (!tasks.stopping.aborted) await once(tasks.stopping, 'abort');
    const timeUp = AbortSignal.timeout(LAST_SEAL_MS);
    // A store that does not answer must not hold up the stop.
    await Promise.race([sealUntil(timeUp), once(timeUp, 'abort')]);
  });
}
