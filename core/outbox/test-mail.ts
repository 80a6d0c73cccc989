import { conflict } from '../../contracts/errors.ts';
import { keptInOutbox, type TestMailResult } from '../../contracts/outbox.ts';
import type { Core } from '../core.ts';
import { messageId } from '../deliveries/addresses.ts';
import type { Cause } from '../journal/cause.ts';
import { onlyOnce } from '../journal/only-once.ts';

async function send(
  { mail, config }: Core,
  to: string,
  { commandId, actor }: Cause,
): Promise<TestMailResult> {
  const lesson =
    mail.kind === 'outbox' ? keptInOutbox('it') : 'It shows that Almanac can send mail.';
  const [outcome] = await mail.send({
    messageId: messageId(config.mailFrom, commandId),
    from: config.mailFrom,
    to: [to],
    envelopeTo: [to],
    subject: '[Almanac] Test mail',
    text: `${actor.username} asked for this test in Almanac at ${config.publicUrl}. ${lesson}\n`,
  });
  if (outcome?.status !== 'accepted')
    return { status: 'failed', to, error: outcome?.error ?? null };
  return { status: mail.kind === 'outbox' ? 'outbox' : 'sent', to, error: null };
}

/** Sends at once and never retries, so that the answer holds the mail server's own words. */
export async function sendTestMail(core: Core, to: string, cause: Cause): Promise<TestMailResult> {
  const result = await onlyOnce(core, cause, () => send(core, to, cause));
  if (!result) throw conflict('busy', 'This test mail is still being sent.');
  return result;
}
