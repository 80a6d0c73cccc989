// One attempt at a delivery: its rows, and then its mails and destinations side by side.
import { isDeepStrictEqual } from 'node:util';
import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import { deliveryMessages } from '../contracts/deliveries.ts';
import { filesOf, type StoredResult } from '../contracts/executions.ts';
import { isoNow } from '../core/clock/clock.ts';
import { clockInDoubt } from '../core/clock/doubt.ts';
import { groupFaultMessage } from '../core/deliveries/requests.ts';
import { latestCounts } from '../core/splits/store.ts';
import { type Conclude, shortfallOf } from '../domain/delivery-ending.ts';
import { concernsOwner, type DeliveryState, reachedAny } from '../domain/delivery-state.ts';
import { dropBarred, skipAll } from './barred.ts';
import { sendToDestinations } from './destinations/send.ts';
import { sendFromData } from './from-data/send.ts';
import type { Job, Mailer, Progress } from './job.ts';
import { sendListed } from './listed.ts';
import { responsibleFor } from './notices.ts';
import { storeRows } from './rows.ts';
import { openShares, type Shares } from './shares.ts';
import { Halt, troubleOf } from './trouble.ts';

type Ending = Pick<Conclude, 'isUnchanged' | 'isDropped' | 'retryAfterMs'>;

function digestsOf(result: StoredResult | null | undefined): string[] {
  return result ? filesOf(result).map(({ sha256 }) => sha256) : [];
}

function audienceOf({ recipients, destinations }: DeliveryState): string[] {
  return [
    ...recipients.map(({ address }) => address.toLowerCase()),
    ...destinations.map(({ destinationId }) => destinationId),
  ];
}

async function isUnchanged(
  mailer: Mailer,
  job: Job,
  { onlyWhenChanged }: AutoMailDefinition,
): Promise<boolean> {
  const delivery = job.delivery();
  // Whoever pressed Send Now expects a mail, and one that has begun to go out is finished.
  if (!onlyWhenChanged || delivery.trigger !== 'schedule' || delivery.release?.by) return false;
  if (delivery.split || reachedAny(delivery)) return false;
  const last = await mailer.history.lastSent(delivery);
  // Someone who was added since has not seen that result.
  const known = new Set(last ? audienceOf(last) : []);
  return (
    isDeepStrictEqual(digestsOf(last?.result), digestsOf(delivery.result)) &&
    audienceOf(delivery).every((each) => known.has(each))
  );
}

/** An alert that arrived after a newer one would leave its readers with an outdated list. */
async function dropIfOutdated(
  mailer: Mailer,
  job: Job,
  { onlyWhenChanged }: AutoMailDefinition,
): Promise<void> {
  const delivery = job.delivery();
  if (!onlyWhenChanged || delivery.trigger !== 'schedule' || !delivery.failingSince) return;
  const last = await mailer.history.lastSent(delivery);
  if (last && last.requestPosition > delivery.requestPosition)
    await skipAll(job, deliveryMessages.outdated);
}

/** A destination that is slow or away holds up no mail, and the other way round. */
async function sendShares(mailer: Mailer, job: Job, shares: Shares): Promise<Ending | 'left'> {
  const sendMails = job.delivery().fromData ? sendFromData : sendListed;
  const mailing: Promise<Progress> = sendMails(mailer, job, shares).finally(job.leaveQueue);
  const [mails, destinations] = await Promise.allSettled([
    mailing,
    sendToDestinations(mailer, job, shares),
  ]);
  if (mails.status === 'rejected') throw mails.reason;
  if (destinations.status === 'rejected') throw destinations.reason;
  return mails.value === 'left' ? 'left' : destinations.value;
}

async function deliver(mailer: Mailer, job: Job): Promise<Ending | 'left'> {
  const { groupFault, fromData, split } = job.delivery();
  if (fromData && !split && (await job.report()).current.deleted) return { isDropped: true };
  if (groupFault) throw new Halt(groupFaultMessage(mailer, groupFault));
  const definition = await dropBarred(mailer, job);
  await dropIfOutdated(mailer, job, definition);
  if (!shortfallOf(job.delivery())?.mayPass) return {};
  const planned = job.delivery().result ? null : await storeRows(mailer, job, definition);
  const { result } = job.delivery();
  if (!result) return 'left';
  if (await isUnchanged(mailer, job, definition)) return { isUnchanged: true };

  const shares = await openShares(mailer, job, { result, definition }, planned);
  if (!shares) return 'left';
  try {
    return await sendShares(mailer, job, shares);
  } finally {
    await shares.close();
  }
}

/**
 * Takes a claimed delivery to its end or to its next retry, unless the claim is lost on the way.
 * With `stopper`, nothing is sent: it is what went wrong while the delivery waited.
 */
export async function attempt(mailer: Mailer, job: Job, stopper?: unknown): Promise<void> {
  let [trouble, ending]: [Conclude['trouble'], Ending | 'left'] = [null, {}];
  try {
    if (stopper) throw stopper;
    ending = await deliver(mailer, job);
  } catch (error) {
    if (job.signal.aborted) return;
    trouble = await troubleOf(mailer, job, error);
  }
  if (ending === 'left') return;
  const delivery = { ...job.delivery(), counts: await latestCounts(mailer, job.delivery()) };
  const isShort = shortfallOf(delivery) !== null;
  const responsibleIds =
    isShort || concernsOwner(delivery) ? await responsibleFor(mailer, job) : [];
  await job.execute({
    type: 'Conclude',
    claimId: job.claimId,
    at: isoNow(mailer.clock),
    trouble,
    responsibleIds,
    clockInDoubt: isShort && delivery.failingSince !== null && (await clockInDoubt(mailer)),
    counts: delivery.counts,
    ...ending,
  });
}
