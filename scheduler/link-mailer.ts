import type { Mail } from '../adapters/mail/port.ts';
import {
  isWaiting,
  type LinkMail,
  removeLinkMail,
  waitingLinkMails,
} from '../core/auth/link-mails.ts';
import { accountOfLink, issueResetLink } from '../core/auth/reset-links.ts';
import { clockInDoubt } from '../core/clock/doubt.ts';
import type { Core } from '../core/core.ts';
import { underLease } from '../core/runtime/leases.ts';
import { persistently } from '../core/runtime/tasks.ts';
import type { Account } from '../domain/accounts.ts';

const LEASE = 'link-mailer';
const POLL_MS = 1000;
const FIRST_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 60_000;

/** A mail's last failure in this process. `retryAt` is an uptime, which nobody can set. */
interface Setback {
  error: string;
  retryAt: number;
}

function compose({ config }: Core, { id }: LinkMail, account: Account, url: string): Mail {
  const verb = account.credentialId ? 'Reset' : 'Set';
  return {
    messageId: `<${id}@almanac>`,
    from: config.mailFrom,
    to: [account.email],
    envelopeTo: [account.email],
    subject: `${verb} your Almanac password`,
    text: [
      `${verb} the password of your Almanac account, ${account.username}, here:`,
      url,
      `The link works once, for ${config.limits.resetLinkMinutes} minutes. If you did not expect this mail, ignore it.`,
    ].join('\n\n'),
  };
}

/** Gives the setback if the mail is to be tried again. Otherwise it has left the queue. */
async function attempt(
  core: Core,
  mail: LinkMail,
  earlier: Setback | undefined,
  signal: AbortSignal,
): Promise<Setback | undefined> {
  const { logger, keys, config, tasks } = core;
  const account = accountOfLink(await core.access.current(), mail.link);
  const about = { userId: mail.link.id };
  const what = `the password link for ${account?.username ?? mail.link.id}`;
  const remove = (): Promise<undefined> =>
    persistently(tasks, async () => void (await removeLinkMail(core, mail)));

  if (!account) {
    logger.info(about, `Did not mail ${what}: the account has changed since it was asked for`);
    return remove();
  }
  const minutes = config.limits.resetLinkMinutes;
  const age = Math.abs(core.clock.now() - mail.requestedAt);
  // A start after long downtime is in doubt too, but must not send what was asked for days ago.
  if (age >= minutes * 60_000 && !(earlier && (await clockInDoubt(core)))) {
    const last = earlier ? `: ${earlier.error}` : '';
    logger.error(about, `Gave up mailing ${what}, as its ${minutes} minutes are over${last}`);
    return remove();
  }

  // The same on each try, so that a mail which arrived unconfirmed and its repeat hold one link.
  const token = Buffer.from(keys.sign('reset-link', mail.id), 'hex').toString('base64url');
  const url = await issueResetLink(core, account, token);
  if (signal.aborted) return earlier;
  const [outcome] = await core.mail.send(compose(core, mail, account, url), signal);
  if (!outcome) return earlier;
  if (outcome.status === 'accepted') {
    if (earlier) logger.info(about, `Mailed ${what} after all`);
    return remove();
  }
  // A spam filter may quote the link that it dislikes.
  const error = (outcome.error ?? 'No answer').replaceAll(token, '***');
  if (outcome.status === 'refused') {
    logger.error(about, `Gave up mailing ${what}, which the mail server refused: ${error}`);
    return remove();
  }
  if (!earlier) logger.warn(about, `Could not mail ${what}, and will keep trying: ${error}`);
  const wait = Math.min(Math.max(age / 4, FIRST_WAIT_MS), LONGEST_WAIT_MS);
  return { error, retryAt: core.clock.uptime() + wait };
}

/** Sends the queued password links, from one process at a time. They bypass the event log. */
export function startLinkMailer(core: Core): void {
  const setbacks = new Map<string, Setback>();

  async function send(mail: LinkMail, signal: AbortSignal): Promise<void> {
    // Another server may have sent it before this one had the lease.
    if (!(await isWaiting(core, mail))) return;
    const setback = await attempt(core, mail, setbacks.get(mail.id), signal);
    if (setback) setbacks.set(mail.id, setback);
  }

  core.tasks.repeat('Mailing password links', POLL_MS, async () => {
    const gone = new Set(setbacks.keys());
    for await (const mail of waitingLinkMails(core)) {
      if (core.tasks.stopping.aborted) return;
      gone.delete(mail.id);
      if ((setbacks.get(mail.id)?.retryAt ?? 0) > core.clock.uptime()) continue;
      await underLease(core, LEASE, (signal) => send(mail, signal));
    }
    for (const id of gone) setbacks.delete(id);
  });
}
