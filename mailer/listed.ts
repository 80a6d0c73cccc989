// Sends a delivery's mail to the addresses that are on its report.
import { recipientsOf } from '../contracts/auto-mail.ts';
import { deliveryMessages } from '../contracts/deliveries.ts';
import { messageId } from '../core/deliveries/addresses.ts';
import { dropBarred, stillHolds } from './barred.ts';
import { composeReport } from './compose/report-mail.ts';
import type { Job, Mailer, Progress } from './job.ts';
import { headersOf, recipientOf, waiting } from './recipients.ts';
import type { OpenShare, Shares } from './shares.ts';

const LARGE_SHARE_BYTES = 256 * 1024;

/** The one address that a share is for, if the report is split. */
function ownerOf({ key, to }: OpenShare): string | null {
  return key === null ? null : (to[0] ?? null);
}

async function send(
  mailer: Mailer,
  job: Job,
  { definition }: Shares,
  share: OpenShare,
): Promise<Progress> {
  const own = ownerOf(share);
  const { content } = await composeReport(mailer, job, definition, share, recipientsOf(definition));
  if (!(await mailer.pace())) return 'left';
  await dropBarred(mailer, job);
  if (!(await stillHolds(job))) return 'left';

  const delivery = job.delivery();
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

/** Records that the empty shares are not sent, if the report says so, and gives the others. */
async function skipEmpty(job: Job, shares: OpenShare[]): Promise<OpenShare[]> {
  const delivery = job.delivery();
  if (!delivery.skipsEmpty) return shares;
  const error = delivery.unmatchedRows ? deliveryMessages.noOwnRows : deliveryMessages.noRows;
  const skipped = shares.flatMap((share) =>
    share.hasRows ? [] : waiting(delivery, ownerOf(share)),
  );
  const outcomes = skipped.map(
    (address) => ({ address, status: 'skipped', error, noRows: true }) as const,
  );
  await job.execute({ type: 'RecordOutcomes', outcomes });
  return shares.filter(({ hasRows }) => hasRows);
}

export async function sendListed(mailer: Mailer, job: Job, shares: Shares): Promise<Progress> {
  const due = shares.all.filter((share) => waiting(job.delivery(), ownerOf(share)).length > 0);
  for (const [index, share] of (await skipEmpty(job, due)).entries()) {
    if (index > 0 && mailer.tasks.stopping.aborted) return 'left';
    const work = (): Promise<Progress> => send(mailer, job, shares, share);
    const progress = await (share.bytes > LARGE_SHARE_BYTES ? mailer.largeMails(work) : work());
    if (progress === 'left') return progress;
  }
  return 'done';
}
