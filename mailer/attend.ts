import { isoNow } from '../core/clock/clock.ts';
import { deliveryStream } from '../core/deliveries/decider.ts';
import { dueAtOf } from '../core/deliveries/state.ts';
import { underLease } from '../core/runtime/lease.ts';
import { pause } from '../core/runtime/tasks.ts';
import { attempt } from './attempt.ts';
import type { Mailer } from './context.ts';
import { type Job, openJob } from './job.ts';
import { sendNotices } from './notices.ts';

/** A mailer that lost its lease in an outage may be alive, and about to record a mail that it sent. */
const TAKEOVER_GRACE_MS = 3000;

async function work(mailer: Mailer, job: Job): Promise<string | null> {
  const { claimId } = job;
  const isTakeover = job.delivery().claimId !== null && !mailer.config.soleServer;
  const fromBackup = mailer.isFromBackup(job.delivery());
  await job.execute({ type: 'Claim', claimId, at: isoNow(mailer.clock), fromBackup });
  if (job.delivery().claimId === claimId) {
    if (isTakeover) await pause(TAKEOVER_GRACE_MS, job.signal);
    await attempt(mailer, job);
    const { id: deliveryId, status, error } = job.delivery();
    if (error && status !== 'running') mailer.logger.warn({ deliveryId, status }, error);
  }
  return job.delivery().finishedAt ? sendNotices(mailer, job) : dueAtOf(job.delivery());
}

/** Does what a delivery needs now, and says when to look at it again. `null` is never. */
export async function attend(mailer: Mailer, id: string): Promise<string | null> {
  // While another mailer has it, this one keeps looking, in case that one dies.
  let next: string | null = isoNow(mailer.clock);
  // The lease outlasts a request to stop, so that the mail in hand is finished.
  const tasks = { ...mailer.tasks, stopping: mailer.tasks.overdue };
  await underLease({ ...mailer, tasks }, deliveryStream(id), async (signal) => {
    const job = await openJob(mailer, id, signal);
    next = job && (await work(mailer, job));
  });
  return next;
}
