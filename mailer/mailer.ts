import type { Consumer } from '../adapters/bus/port.ts';
import { START } from '../adapters/event-log/port.ts';
import { messageOf } from '../contracts/errors.ts';
import { isId } from '../contracts/fields.ts';
import { isoNow } from '../core/clock/clock.ts';
import type { Core } from '../core/core.ts';
import { loadDelivery } from '../core/deliveries/requests.ts';
import { loadInstallation } from '../core/installation.ts';
import { loadVersions } from '../core/reports/versions.ts';
import { queueOf } from '../core/runs/slots.ts';
import { underLease } from '../core/runtime/leases.ts';
import { pause } from '../core/runtime/tasks.ts';
import { deliveryStream } from '../domain/deliveries.ts';
import { askerOf, dueAtOf, mustWait } from '../domain/delivery-state.ts';
import { attempt } from './attempt.ts';
import { type NextLook, openBacklog } from './backlog.ts';
import { createMailer, type History, type Job, type Mailer, openJob } from './job.ts';
import { sendNotices } from './notices.ts';
import { holdBack } from './wait.ts';

const SWEEP_MS = 2000;

const REPEAT_WARNING_MS = 60_000;

/** A mailer that lost its lease in an outage may be alive, and about to record a mail that it sent. */
const TAKEOVER_GRACE_MS = 3000;

async function claimAndAttempt(mailer: Mailer, job: Job, stopper?: unknown): Promise<void> {
  const { claimId } = job;
  const isTakeover = job.delivery().claimId !== null && !mailer.config.soleServer;
  const fromBackup = mailer.isFromBackup(job.delivery());
  await job.execute({ type: 'Claim', claimId, at: isoNow(mailer.clock), fromBackup });
  if (job.delivery().claimId !== claimId) return;
  if (isTakeover) await pause(TAKEOVER_GRACE_MS, job.signal);
  // Someone may have ended the wait by hand meanwhile.
  await attempt(mailer, job, mustWait(job.delivery()) ? stopper : undefined);
  const { id: deliveryId, status, error } = job.delivery();
  if (error && status !== 'running') mailer.logger.warn({ deliveryId, status }, error);
}

async function work(mailer: Mailer, job: Job): Promise<NextLook | null> {
  let stopper: unknown;
  if (mustWait(job.delivery()) && !mailer.isFromBackup(job.delivery())) {
    const at = await holdBack(mailer, job).catch((error: unknown) => void (stopper = error));
    if (at) return { at, mayWake: true };
    if (job.signal.aborted) return { at: isoNow(mailer.clock) };
  }
  await claimAndAttempt(mailer, job, stopper);
  const at = job.delivery().finishedAt ? await sendNotices(mailer, job) : dueAtOf(job.delivery());
  return at === null ? null : { at };
}

/** Does what a delivery needs now, and says when to look at it again. `null` is never. */
async function handle(
  mailer: Mailer,
  id: string,
  leaveQueue: () => void,
): Promise<NextLook | null> {
  // While another mailer has it, this one keeps looking, in case that one dies.
  let next: NextLook | null = { at: isoNow(mailer.clock) };
  // The lease outlasts a request to stop, so that the mail in hand is finished.
  const tasks = { ...mailer.tasks, stopping: mailer.tasks.overdue };
  await underLease({ ...mailer, tasks }, deliveryStream(id), async (signal) => {
    const job = await openJob(mailer, id, { signal, leaveQueue });
    next = job && (await work(mailer, job));
  });
  return next;
}

/**
 * Until its query has run, a delivery waits in the queue of that query. After that it waits in one
 * for sending, so that no retry, resend or notice waits behind a query.
 */
async function queueOfDelivery(core: Core, id: string): Promise<string | null> {
  const delivery = await loadDelivery(core, id);
  if (!delivery || dueAtOf(delivery) === null) return null;
  if (delivery.result || delivery.finishedAt) return 'sending';
  const { asked } = await loadVersions(core, delivery);
  return queueOf({ userId: askerOf(delivery), dataSourceId: asked?.definition.dataSourceId ?? '' });
}

function consumerFor({ logger }: Core, take: (id: string) => void): Consumer {
  let warnedAt = -Infinity;
  const onMalformed = (reason: string): void => logger.warn({ reason }, 'A message was set aside');
  return {
    onWake: ({ deliveryId }) =>
      isId(deliveryId) ? take(deliveryId) : onMalformed('It names no delivery'),
    onMalformed,
    onError(error) {
      if (performance.now() - warnedAt < REPEAT_WARNING_MS) return;
      warnedAt = performance.now();
      logger.warn(
        { reason: messageOf(error) },
        'The bus is away. Deliveries are found by the sweep',
      );
    },
  };
}

/** A message on the bus starts a delivery at once. The sweep finds those whose message was lost. */
export async function startMailer(core: Core, history: History): Promise<void> {
  const { tasks, bus } = core;
  // Read before anything can be sent. It cannot change later: a restore needs empty stores.
  const mailer = createMailer(
    core,
    history,
    (await loadInstallation(core))?.restored?.position ?? START,
  );
  const take = openBacklog(core, {
    queueOf: (id) => queueOfDelivery(core, id),
    handle: (id, leaveQueue) => handle(mailer, id, leaveQueue),
  });
  tasks.run('Listening for deliveries', () => bus.consume(consumerFor(core, take), tasks.stopping));
  tasks.repeat('Sweeping for deliveries', SWEEP_MS, async () => {
    for await (const id of history.due()) take(id);
  });
}
