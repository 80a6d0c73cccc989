import { may } from '../contracts/access.ts';
import { accessTo, resourceOf } from '../core/access/resources.ts';
import { isoNow } from '../core/clock/clock.ts';
import { clockInDoubt } from '../core/clock/doubt.ts';
import { isAllowed, messageId } from '../core/deliveries/addresses.ts';
import { readDetail } from '../core/runs/results.ts';
import type { AccessState } from '../domain/access.ts';
import type { Account } from '../domain/accounts.ts';
import type { AutoMail } from '../domain/reports.ts';
import { nextTry } from '../domain/retries.ts';
import { composeNotice, type Details } from './compose/notice.ts';
import type { Job, Mailer } from './job.ts';

function mayRead(
  { clock }: Mailer,
  access: AccessState,
  account: Account,
  report: AutoMail,
): boolean {
  return accessTo({ account, access, at: isoNow(clock) }, resourceOf(report)) !== null;
}

/** Who is told of a failure: the owner, and the admins if the owner is gone or lost access. */
export async function responsibleFor(mailer: Mailer, job: Job): Promise<string[]> {
  const { current: report } = await job.report();
  const access = await mailer.access.current();
  const owner = access.accounts.get(report.ownerId);
  if (owner && mayRead(mailer, access, owner, report)) return [owner.id];
  return [...(owner?.isActive ? [owner.id] : []), ...access.activeAdmins];
}

/** No more than the API would show this user, and only where a report's data may be mailed. */
async function detailsFor(
  mailer: Mailer,
  job: Job,
  access: AccessState,
  account: Account,
): Promise<Details | null> {
  const { burst, detailFileId } = job.delivery();
  const { current: report } = await job.report();
  const maySee =
    may(account, 'seeSplitDeliveries') || (!burst && mayRead(mailer, access, account, report));
  if (!maySee || !isAllowed(mailer.config, account.email)) return null;
  return { detail: await readDetail(mailer, detailFileId) };
}

async function tell(
  mailer: Mailer,
  job: Job,
  userId: string,
): Promise<'accepted' | 'deferred' | 'refused'> {
  const { config, logger } = mailer;
  const access = await mailer.access.current();
  const account = access.accounts.get(userId);
  if (!account?.isActive) return 'refused';
  const details = await detailsFor(mailer, job, access, account);
  if (!(await mailer.pace())) return 'deferred';
  await job.refresh();
  const delivery = job.delivery();
  if (job.signal.aborted || !delivery.notify.includes(userId)) return 'deferred';

  const mail = {
    ...composeNotice(config, delivery, details),
    messageId: messageId(config.mailFrom, delivery.id, 'notice', userId),
    from: config.mailFrom,
    to: [account.email],
    envelopeTo: [account.email],
  };
  const [outcome] = await mailer.mail.send(mail, mailer.tasks.stopping);
  if (outcome?.error) {
    logger.warn(
      { deliveryId: delivery.id, userId, answer: outcome.error },
      'A notice was not accepted',
    );
  }
  return outcome?.status ?? 'deferred';
}

/** Sends the notices that a finished delivery owes, and says when to try those that are left. */
export async function sendNotices(mailer: Mailer, job: Job): Promise<string | null> {
  const { notify, finishedAt } = job.delivery();
  if (!finishedAt) return null;
  const again =
    nextTry(finishedAt, isoNow(mailer.clock)) ??
    nextTry(finishedAt, isoNow(mailer.clock), await clockInDoubt(mailer));
  const fromBackup = mailer.isFromBackup(job.delivery());
  for (const userId of notify) {
    const answer = fromBackup ? 'refused' : await tell(mailer, job, userId);
    const interrupted = job.signal.aborted || mailer.tasks.stopping.aborted;
    if (answer === 'deferred' && (again || interrupted)) continue;
    await job.execute({ type: 'CloseNotice', userId, sent: answer === 'accepted' });
  }
  return job.delivery().notify.length > 0 ? again : null;
}
