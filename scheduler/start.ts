import { clockInDoubt } from '../core/clock/doubt.ts';
import { recallFrom } from '../projections/audit/feed.ts';
import type { CoreWithModels } from '../projections/engine/read-models.ts';
import { startAlertMailer } from './alert-mailer.ts';
import { watchClock } from './clock-watch.ts';
import { startLinkMailer } from './link-mailer.ts';
import { startReviewSealer } from './review-seals.ts';
import { startScheduler } from './scheduler.ts';
import { startSweeps } from './sweeps.ts';
import { startAutoCleanup, startSealer } from './upkeep.ts';

const HOUR_MS = 60 * 60 * 1000;

/** Starts what the `api` role does beside answering requests. Any number of servers may run it. */
export function startBackgroundWork(core: CoreWithModels): void {
  core.tasks.repeat('Purging expired state', HOUR_MS, () => core.state.purgeExpired());
  core.tasks.repeat('Reading the clock', HOUR_MS, () => clockInDoubt(core));

  startScheduler(core, watchClock(core));
  startSealer(core, recallFrom(core.models));
  startSweeps(core);
  startReviewSealer(core);
  startAutoCleanup(core);
  startLinkMailer(core);
  startAlertMailer(core);
}
