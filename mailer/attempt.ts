import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import { deliveryMessages, type Outcome } from '../contracts/deliveries.ts';
import { isoNow } from '../core/clock/clock.ts';
import { clockInDoubt } from '../core/clock/doubt.ts';
import { foundUnmatchedRows } from '../core/deliveries/state.ts';
import { messageId } from '../core/message-id.ts';
import { composeReport } from './compose/report-mail.ts';
import type { Mailer } from './context.ts';
import type { Job } from './job.ts';
import { keepersOf } from './notices.ts';
import { barred, headersOf, recipientOf, waiting } from './recipients.ts';
import { type Parcel, parcelsOf, storeRows } from './rows.ts';
import { troubleOf } from './trouble.ts';

const LARGE_RESULT_BYTES = 256 * 1024;

/** `left` is a delivery that is no longer this mailer's to finish. */
type Progress = 'done' | 'left';

function record(job: Job, outcomes: Outcome[]): Promise<void> {
  return job.execute({ type: 'RecordOutcomes', outcomes });
}

async function dropBarred({ config }: Mailer, job: Job): Promise<AutoMailDefinition> {
  const { current, definition } = await job.report();
  await record(job, barred(config, job.delivery(), definition, current));
  return definition;
}

async function send(
  mailer: Mailer,
  job: Job,
  definition: AutoMailDefinition,
  parcel: Parcel,
): Promise<Progress> {
  const { own } = parcel;
  const content = await composeReport(mailer.config, job.delivery(), definition, parcel);
  if (!(await mailer.pace())) return 'left';
  await dropBarred(mailer, job);
  await job.refresh();
  const delivery = job.delivery();
  if (job.signal.aborted || delivery.claimId !== job.claimId) return 'left';

  const envelopeTo = waiting(delivery, own);
  if (envelopeTo.length === 0) return 'done';
  const mail = {
    ...content,
    ...headersOf(delivery, definition, own),
    messageId: messageId(definition.mailFrom, delivery.id, own ?? ''),
    from: definition.mailFrom,
    envelopeTo,
  };
  const outcomes = await mailer.mail.send(mail, mailer.tasks.stopping);
  if (outcomes.length === 0) return 'left';
  const outbox = mailer.mail.kind === 'outbox';
  await job.execute({ type: 'RecordOutcomes', outcomes: outcomes.map(recipientOf), outbox });
  return 'done';
}

/** Records that the empty parcels are not sent, if the report says so, and gives the others. */
async function skipEmpty(job: Job, parcels: Parcel[]): Promise<Parcel[]> {
  const delivery = job.delivery();
  if (!delivery.skipsEmpty) return parcels;
  const error = delivery.unmatchedRows ? deliveryMessages.noOwnRows : deliveryMessages.noRows;
  const skipped = parcels.flatMap(({ rowCount, own }) =>
    rowCount === 0 ? waiting(delivery, own) : [],
  );
  await record(
    job,
    skipped.map((address) => ({ address, status: 'skipped', error, noRows: true })),
  );
  return parcels.filter(({ rowCount }) => rowCount > 0);
}

async function sendAll(mailer: Mailer, job: Job): Promise<Progress> {
  const definition = await dropBarred(mailer, job);
  const addresses = waiting(job.delivery());
  if (addresses.length === 0) return 'done';
  if (!job.delivery().result) await storeRows(mailer, job, definition);
  const { result } = job.delivery();
  if (!result) return 'left';

  const parcels = await skipEmpty(job, await parcelsOf(mailer, result, definition, addresses));
  for (const [index, parcel] of parcels.entries()) {
    if (index > 0 && mailer.tasks.stopping.aborted) return 'left';
    const work = (): Promise<Progress> => send(mailer, job, definition, parcel);
    const progress = await (result.bytes > LARGE_RESULT_BYTES ? mailer.largeMails(work) : work());
    if (progress === 'left') return progress;
  }
  return 'done';
}

/** Takes a claimed delivery to its end or to its next retry, unless the claim is lost on the way. */
export async function attempt(mailer: Mailer, job: Job): Promise<void> {
  let trouble = null;
  try {
    if ((await sendAll(mailer, job)) === 'left') return;
  } catch (error) {
    if (job.signal.aborted) return;
    trouble = await troubleOf(mailer, job, error);
  }
  const delivery = job.delivery();
  const allSent = delivery.recipients.every(({ status }) => status === 'sent');
  const allWell = allSent && !foundUnmatchedRows(delivery);
  const keeperIds = allWell ? [] : await keepersOf(mailer, job);
  const at = isoNow(mailer.clock);
  const inDoubt = !allSent && delivery.failingSince !== null && (await clockInDoubt(mailer));
  await job.execute({
    type: 'Conclude',
    claimId: job.claimId,
    at,
    trouble,
    keeperIds,
    clockInDoubt: inDoubt,
  });
}
