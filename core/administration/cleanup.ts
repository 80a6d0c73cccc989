import type { Cleanup } from '../../contracts/administration.ts';
import { counted } from '../../contracts/counted.ts';
import { LOG_RETENTION_DAYS } from '../../contracts/limits.ts';
import { recordActivity } from '../activity.ts';
import { inUpkeepTurn } from '../backups/upkeep.ts';
import type { Core } from '../core.ts';
import { META } from '../installation.ts';
import type { Cause } from '../journal/cause.ts';
import { onlyOnce } from '../journal/only-once.ts';

type Removed = Omit<Cleanup, 'message'>;

const DAY_MS = 24 * 60 * 60 * 1000;
const RETAIN_DAYS = 'retain-days';

/** Leaves this server's setting where a shell with other settings can find it. */
export function noteRetainDays({ state, config }: Core): Promise<void> {
  return state.set(META, RETAIN_DAYS, config.retainDays);
}

export function serversRetainDays({ state }: Core): Promise<number | null> {
  return state.get<number>(META, RETAIN_DAYS);
}

async function removeOld(core: Core, asOf: number, signal: AbortSignal): Promise<Removed> {
  const { files, state, outbox, config } = core;
  const daysAgo = (days: number): string => new Date(asOf - days * DAY_MS).toISOString();
  const operational = daysAgo(LOG_RETENTION_DAYS);
  const evidence = daysAgo(config.retainDays);
  const keptFrom = {
    'results/executions/': operational,
    'results/deliveries/': evidence,
    'uploads/': evidence,
  };
  const removed = { logs: await state.deleteLogsBefore(operational), files: 0 };
  for (const [folder, oldest] of Object.entries(keptFrom)) {
    for await (const { id, createdAt } of files.list(folder)) {
      // The turn is lost, and a backup may have begun.
      if (signal.aborted) return removed;
      if (createdAt >= oldest) continue;
      await files.delete(id);
      removed.files += 1;
    }
  }
  removed.files += await outbox.deleteBefore(evidence);
  await files.purgeUnfinished(daysAgo(1));
  return removed;
}

/** Removes what is past its retention time at the instant `asOf`. Events and backups never are. */
export function cleanUp(core: Core, cause: Cause, asOf = core.clock.now()): Promise<Cleanup> {
  async function clean(signal: AbortSignal): Promise<Cleanup> {
    const removed = await removeOld(core, asOf, signal);
    await recordActivity(core, { type: 'LogsCleanedUp', data: removed }, cause);
    const what = `${counted(removed.logs, 'log line')} and ${counted(removed.files, 'file')}`;
    const message = `Cleanup ${signal.aborted ? 'was interrupted' : 'completed'}. Removed ${what}.`;
    return { ...removed, message };
  }
  // Cleanups take turns, so an earlier try that left no answer has died, and this one does its work.
  return inUpkeepTurn(
    core,
    async (signal) => (await onlyOnce(core, cause, () => clean(signal))) ?? clean(signal),
  );
}
