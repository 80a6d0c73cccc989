// Takes a delivery to its destinations, each on its own.
import { DestinationError } from '../../adapters/destinations/port.ts';
import { deliveryMessages } from '../../contracts/deliveries.ts';
import {
  type DestinationOutcome,
  type DestinationState,
  isPending,
} from '../../domain/delivery-state.ts';
import type { Job, Mailer } from '../job.ts';
import type { Shares } from '../shares.ts';
import { keepDetail } from '../trouble.ts';
import { type Line, lineTo } from './line.ts';
import { type Named, withNames } from './names.ts';

/** Progress is recorded after so many keys. A crash repeats those since. */
const RECORDED_EVERY = 100;
/** One key that is refused for good holds up no other, but this many in a row, or in all, end the attempt. */
const MOST_REFUSED = { inARow: 10, inAll: 500 };

interface Sending {
  mailer: Mailer;
  job: Job;
  destination: DestinationState;
  due: Named[];
  /** As far as it has come. */
  progress: { written: number; refused: number[] };
}

type Ended = { retryAfterMs?: number } | 'left';

function record(
  { job, destination, progress }: Sending,
  outcome: Pick<DestinationOutcome, 'status'> & Partial<DestinationOutcome>,
): Promise<void> {
  const { written, refused } = progress;
  const whole = {
    error: null,
    detailFileId: null,
    written,
    ...(refused.length > 0 && { refused: [...refused] }),
    ...outcome,
  };
  return job.execute({
    type: 'RecordDestination',
    destinationId: destination.destinationId,
    outcome: whole,
  });
}

/** `last` is the latest refusal, unless an earlier attempt met them all. */
function refusalOfKeys(
  { due, progress: { written, refused } }: Sending,
  last: DestinationError | undefined,
): DestinationError {
  const words = [
    deliveryMessages.keysRefused(due.length - written + refused.length, due.length),
    last?.message,
  ];
  const keys = refused.map((place) => due[place]?.share.key).join(', ');
  const detail = [last?.circumstances.detail, `Refused: ${keys}`].filter(Boolean).join('\n');
  return new DestinationError(words.filter(Boolean).join('. '), { temporary: false, detail });
}

async function sendEach(sending: Sending, line: Line): Promise<Ended> {
  const { due, progress } = sending;
  let [inARow, last]: [number, DestinationError?] = [0];
  for (const named of due.slice(progress.written)) {
    try {
      const result = await line.send(named);
      if (result !== 'sent') return result === 'left' ? result : {};
      inARow = 0;
    } catch (error) {
      if (
        !(error instanceof DestinationError) ||
        error.circumstances.temporary ||
        named.share.key === null
      )
        throw error;
      [inARow, last] = [inARow + 1, error];
      progress.refused.push(progress.written);
    }
    progress.written += 1;
    if (inARow >= MOST_REFUSED.inARow || progress.refused.length >= MOST_REFUSED.inAll) break;
    if (progress.written % RECORDED_EVERY === 0) await record(sending, { status: 'queued' });
  }
  if (progress.refused.length > 0) throw refusalOfKeys(sending, last);
  await record(sending, { status: 'sent' });
  return {};
}

async function sendTo(sending: Sending, line: Line): Promise<Ended> {
  const { mailer, job, destination, progress } = sending;
  const noteProgress = async (): Promise<void> => {
    if (progress.written > destination.written) await record(sending, { status: 'queued' });
  };
  try {
    const ended = await sendEach(sending, line);
    if (ended === 'left') await noteProgress();
    return ended;
  } catch (error) {
    if (job.signal.aborted) return 'left';
    if (!(error instanceof DestinationError)) {
      await noteProgress();
      throw error;
    }
    const { temporary, detail, retryAfterMs } = error.circumstances;
    const detailFileId = detail ? await keepDetail(mailer, detail) : null;
    await record(sending, {
      status: temporary ? 'retrying' : 'failed',
      error: error.message,
      detailFileId,
    });
    return { retryAfterMs };
  } finally {
    await line.close();
  }
}

async function sendDue(
  mailer: Mailer,
  job: Job,
  shares: Shares,
  all: Named[],
  destination: DestinationState,
): Promise<Ended> {
  const { destinationId, written, refused = [] } = destination;
  const listed = shares.recipients?.list.shares;
  const due = all.filter(
    ({ share }, at) =>
      listed?.[at]?.destinationIds.includes(destinationId) ??
      (share.hasRows || !job.delivery().skipsEmpty),
  );
  const sending = { mailer, job, destination, due, progress: { written, refused: [...refused] } };
  if (due.length > 0) return sendTo(sending, lineTo(mailer, job, shares, destination));
  await record(sending, {
    status: 'skipped',
    error: listed?.length ? deliveryMessages.nothingLacking : deliveryMessages.noRows,
  });
  return {};
}

export async function sendToDestinations(mailer: Mailer, job: Job, shares: Shares): Promise<Ended> {
  const due = job.delivery().destinations.filter(isPending);
  if (due.length === 0) return {};
  const named = await withNames(mailer, job, shares);
  const settled = await Promise.allSettled(
    due.map((destination) => sendDue(mailer, job, shares, named, destination)),
  );
  let retryAfterMs = 0;
  for (const each of settled) {
    if (each.status === 'rejected') throw each.reason;
    if (each.value === 'left') return 'left';
    retryAfterMs = Math.max(retryAfterMs, each.value.retryAfterMs ?? 0);
  }
  return { retryAfterMs };
}
