import type { Mail, RecipientOutcome } from '../adapters/mail/port.ts';
import { mailChangeInWords } from '../contracts/mail-alerts.ts';
import { isoNow } from '../core/clock/clock.ts';
import { clockInDoubt } from '../core/clock/doubt.ts';
import type { Core } from '../core/core.ts';
import { messageId } from '../core/deliveries/addresses.ts';
import { causedBy } from '../core/journal/cause.ts';
import { underLease } from '../core/runtime/leases.ts';
import type { Account } from '../domain/accounts.ts';
import { mailAlertDecider, mailAlertStream } from '../domain/mail-alerts.ts';
import { nextTry } from '../domain/retries.ts';
import { matching } from '../projections/engine/conditions.ts';
import type { Stored } from '../projections/engine/projection.ts';
import type { CoreWithModels } from '../projections/engine/read-models.ts';
import { type MailAlert, mailAlerts } from '../projections/mail-alerts.ts';

const LEASE = 'alert-mailer';
const POLL_MS = 1000;
const OPEN = {
  where: matching({ closed: false }),
  sort: { field: 'at', direction: 'asc' },
} as const;

/** What this process has done about an alert. After a crash, a mail is repeated under its old id. */
interface Progress {
  outcomes: Map<string, RecipientOutcome['status']>;
  /** An uptime, which nobody can set. */
  retryAt: number;
}

function compose({ config }: Core, alert: Stored<MailAlert>, admin: Account): Mail {
  const { id, actor, reportId, reportName, at } = alert;
  return {
    messageId: messageId(config.mailFrom, id, 'alert', admin.id),
    from: config.mailFrom,
    to: [admin.email],
    envelopeTo: [admin.email],
    subject: `[Almanac] ${actor} changed the mail of "${reportName}"`,
    text: [
      `${actor}, who is not an administrator, ${mailChangeInWords(alert)}.`,
      `Report: ${reportName}\nWhen: ${at}`,
      'The change is in effect. If it should not be, edit or pause the report. Its history is here:',
      `${config.publicUrl}/audit/history/auto_mail/${reportId}`,
    ].join('\n\n'),
  };
}

/** Mails the admins who are still owed it, and closes the alert once none is or a day has passed. */
async function attempt(
  core: Core,
  alert: Stored<MailAlert>,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  const { journal, clock, logger } = core;
  const stream = mailAlertStream(alert.id);
  if (await journal.load(stream, mailAlertDecider)) return;

  const { accounts, activeAdmins } = await core.access.current();
  const admins = [...activeAdmins].sort().flatMap((id) => accounts.get(id) ?? []);
  const statusOf = ({ id }: Account): string => progress.outcomes.get(id) ?? 'deferred';
  const owed = (): Account[] => admins.filter((admin) => statusOf(admin) === 'deferred');
  for (const admin of owed()) {
    const [outcome] = signal.aborted
      ? []
      : await core.mail.send(compose(core, alert, admin), signal);
    if (!outcome) return;
    progress.outcomes.set(admin.id, outcome.status);
    const about = { reportId: alert.reportId, userId: admin.id, answer: outcome.error };
    if (outcome.error) logger.warn(about, 'An alert to an administrator was not accepted');
  }

  const now = isoNow(clock);
  const again = owed().length > 0 && nextTry(alert.at, now, await clockInDoubt(core));
  if (again) {
    progress.retryAt = clock.uptime() + Date.parse(again) - Date.parse(now);
    return;
  }
  const namesOf = (isTold: boolean): string[] =>
    admins
      .filter((each) => (statusOf(each) === 'accepted') === isTold)
      .map((each) => each.username);
  const closing = {
    alertId: alert.id,
    reportId: alert.reportId,
    reportName: alert.reportName,
    told: namesOf(true),
    notTold: namesOf(false),
    inOutbox: core.mail.kind === 'outbox',
  };
  await journal.execute(stream, mailAlertDecider, closing, causedBy());
}

/** Tells the admins of each flagged change to a schedule's mail, from one process at a time. */
export function startAlertMailer(core: CoreWithModels): void {
  let known = new Map<string, Progress>();
  core.tasks.repeat('Mailing alerts to the administrators', POLL_MS, async () => {
    if (!(await core.models.built())) return;
    const open = await core.models.find(mailAlerts, OPEN);
    const fresh = (): Progress => ({ outcomes: new Map(), retryAt: 0 });
    known = new Map(open.map(({ id }) => [id, known.get(id) ?? fresh()]));
    for (const alert of open) {
      const progress = known.get(alert.id);
      if (!progress || progress.retryAt > core.clock.uptime()) continue;
      if (core.tasks.stopping.aborted) return;
      await underLease(core, LEASE, (signal) => attempt(core, alert, progress, signal));
    }
  });
}
