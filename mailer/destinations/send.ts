// Takes a delivery to its destinations, each on its own.
import { type Connection, DestinationError } from '../../adapters/destinations/port.ts';
import { deliveryMessages } from '../../contracts/deliveries.ts';
import { isChat } from '../../contracts/destinations.ts';
import { splitMessages } from '../../contracts/splits.ts';
import { loadDestination, openDestination } from '../../core/destinations/open.ts';
import {
  type DestinationOutcome,
  type DestinationState,
  isPending,
} from '../../domain/delivery-state.ts';
import { dropBarred, stillHolds } from '../barred.ts';
import type { Job, Mailer } from '../job.ts';
import type { Shares } from '../shares.ts';
import { keepDetail } from '../trouble.ts';
import { composeMessage } from './message.ts';
import { type Named, withNames } from './names.ts';

/** Progress is recorded after so many keys. A crash repeats those since. */
const RECORDED_EVERY = 100;

interface Sending {
  mailer: Mailer;
  job: Job;
  shares: Shares;
  destination: DestinationState;
}

type Ended = { retryAfterMs?: number } | 'left';

function record(
  { job, destination: { destinationId } }: Sending,
  outcome: Partial<DestinationOutcome> & Pick<DestinationOutcome, 'status' | 'written'>,
): Promise<void> {
  return job.execute({
    type: 'RecordDestination',
    destinationId,
    outcome: { error: null, detailFileId: null, ...outcome },
  });
}

/** A chat takes no files, and no rows that only admins may see. */
async function formatsFor({
  mailer,
  job,
  destination,
}: Sending): Promise<DestinationState['formats']> {
  const found = await loadDestination(mailer, destination.destinationId);
  if (!found || !isChat(found.definition.type)) return destination.formats;
  if (job.delivery().burst)
    throw new DestinationError(splitMessages.withChat(destination.name), { temporary: false });
  return [];
}

/** `progress.written` counts the shares that the destination has whole, from the first on. */
async function sendEach(
  sending: Sending,
  connection: Connection,
  due: Named[],
  progress: { written: number },
): Promise<Ended> {
  const {
    mailer,
    job,
    shares,
    destination: { destinationId },
  } = sending;
  const terms = { destinationId, formats: await formatsFor(sending) };
  const isDue = (): boolean =>
    job
      .delivery()
      .destinations.some((each) => each.destinationId === destinationId && isPending(each));
  let noPdf: string | null = null;

  async function sendOne(named: Named): Promise<'sent' | 'barred' | 'left'> {
    if (mailer.tasks.stopping.aborted) return 'left';
    const composed = await composeMessage(mailer, job, shares.definition, terms, named);
    await dropBarred(mailer, job);
    if (!(await stillHolds(job))) return 'left';
    if (!isDue()) return 'barred';
    await connection.send(composed.message, job.signal);
    noPdf ??= composed.noPdf;
    return 'sent';
  }

  for (const named of due.slice(progress.written)) {
    const result = await mailer.destinationTurns(destinationId, () => sendOne(named));
    if (result !== 'sent') return result === 'left' ? result : {};
    if (noPdf) continue;
    progress.written += 1;
    if (progress.written % RECORDED_EVERY === 0)
      await record(sending, { status: 'queued', ...progress });
  }
  if (noPdf)
    throw new DestinationError(deliveryMessages.noPdfForDestination, {
      temporary: false,
      detail: noPdf,
    });
  await record(sending, { status: 'sent', ...progress });
  return {};
}

async function sendTo(sending: Sending, all: Named[]): Promise<Ended> {
  const { mailer, job, destination } = sending;
  const { skipsEmpty } = job.delivery();
  const listed = sending.shares.recipients?.list.shares;
  const due = all.filter(
    ({ share }, at) =>
      listed?.[at]?.destinationIds.includes(destination.destinationId) ??
      (share.hasRows || !skipsEmpty),
  );
  const progress = { written: destination.written };
  let connection: Connection | undefined;
  try {
    if (due.length === 0) {
      const error = listed?.length ? deliveryMessages.nothingLacking : deliveryMessages.noRows;
      await record(sending, { status: 'skipped', error, ...progress });
      return {};
    }
    connection = await openDestination(mailer, destination.destinationId);
    const ended = await sendEach(sending, connection, due, progress);
    if (ended === 'left' && progress.written > destination.written)
      await record(sending, { status: 'queued', ...progress });
    return ended;
  } catch (error) {
    if (job.signal.aborted) return 'left';
    if (!(error instanceof DestinationError)) {
      if (progress.written > destination.written)
        await record(sending, { status: 'queued', ...progress });
      throw error;
    }
    const { temporary, detail, retryAfterMs } = error.circumstances;
    const detailFileId = detail ? await keepDetail(mailer, detail) : null;
    await record(sending, {
      status: temporary ? 'retrying' : 'failed',
      error: error.message,
      detailFileId,
      ...progress,
    });
    return { retryAfterMs };
  } finally {
    await connection?.close();
  }
}

export async function sendToDestinations(mailer: Mailer, job: Job, shares: Shares): Promise<Ended> {
  const due = job.delivery().destinations.filter(isPending);
  if (due.length === 0) return {};
  const named = await withNames(mailer, job, shares);
  const settled = await Promise.allSettled(
    due.map((destination) => sendTo({ mailer, job, shares, destination }, named)),
  );
  let retryAfterMs = 0;
  for (const each of settled) {
    if (each.status === 'rejected') throw each.reason;
    if (each.value === 'left') return 'left';
    retryAfterMs = Math.max(retryAfterMs, each.value.retryAfterMs ?? 0);
  }
  return { retryAfterMs };
}
