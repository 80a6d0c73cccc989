import { once } from 'node:events';
import { cleanUp, noteRetainDays } from '../core/administration/cleanup.ts';
import { clockInDoubt } from '../core/clock/doubt.ts';
import type { Core } from '../core/core.ts';
import { causedBy } from '../core/journal/cause.ts';
import { forgetOldRehearsals } from '../core/rehearsals/rehearse.ts';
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

const LOOK_MS = 10 * 60 * 1000;
const DAY_MS = 24 * 60 * 60 * 1000;
const AUTO_CLEANUP = 'auto-cleanup';

interface LastCleanup {
  ranAt: number;
  /** The instant from which it counted the retention times back. */
  asOf: number;
}

/**
 * Cleans up if a day has passed since it last did. It moves on by two days at most, so a clock that
 * leaps ahead cannot take years of evidence with it.
 */
export async function cleanUpIfDue(core: Core): Promise<void> {
  const { state, logger } = core;
  const last = await state.get<LastCleanup>(AUTO_CLEANUP, 'last');
  const ranAt = core.clock.now();
  if (last && Math.abs(ranAt - last.ranAt) < DAY_MS) return;
  const asOf = Math.min(ranAt, (last?.asOf ?? ranAt) + 2 * DAY_MS);
  const { message } = await cleanUp(core, causedBy(), asOf);
  logger.info(message);
  if (!core.tasks.stopping.aborted) await state.set(AUTO_CLEANUP, 'last', { ranAt, asOf });
}

async function dropSurplusLogLines({ state, config, logger }: Core): Promise<void> {
  const { maxLogLines } = config.limits;
  const [oldestKept] = (await state.findLogs({ offset: maxLogLines - 1, limit: 1 })).entries;
  const lines = oldestKept ? await state.deleteLogsBefore(oldestKept.time) : 0;
  if (lines > 0)
    logger.info({ lines }, `The stored log was cut to ${maxLogLines} lines (MAX_LOG_LINES)`);
}

/** Keeps the stored log within its limit and, with `AUTO_CLEANUP`, cleans up daily. */
export function startAutoCleanup(core: Core): void {
  const { tasks, config } = core;
  tasks.repeat('Trimming the stored log', 6 * LOOK_MS, () => dropSurplusLogLines(core));
  tasks.repeat('Noting the retention time', 6 * LOOK_MS, () => noteRetainDays(core));
  tasks.repeat('Forgetting old rehearsals', LOOK_MS, () => forgetOldRehearsals(core));
  if (!config.autoCleanup) return;
  tasks.repeat('The daily cleanup', LOOK_MS, async () => {
    if (!(await clockInDoubt(core))) await underLease(core, AUTO_CLEANUP, () => cleanUpIfDue(core));
  });
}
