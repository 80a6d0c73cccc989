import type { ProbeResult } from '../../../contracts/administration.ts';
import { waitingLinkMails } from '../../../core/auth/link-mails.ts';
import { deliveries } from '../../deliveries/deliveries.ts';
import { between, matching } from '../../engine/conditions.ts';
import type { CoreWithModels } from '../../engine/read-models.ts';
import { type Finding, healthy, probe, warning } from './probe.ts';

const OVERDUE_MINUTES = 5;
const LINK_LATE_MS = 60_000;

async function mailServer({ mail }: CoreWithModels): Promise<Finding> {
  await mail.probe();
  return mail.kind === 'smtp'
    ? healthy('Accepts connections')
    : warning('SMTP_URL is not set, so mail is kept here and not sent');
}

async function lateLinkMails(core: CoreWithModels): Promise<number> {
  let late = 0;
  for await (const { requestedAt } of waitingLinkMails(core))
    if (core.clock.now() - requestedAt > LINK_LATE_MS) late += 1;
  return late;
}

async function undelivered(core: CoreWithModels): Promise<Finding> {
  const { models } = core;
  const longAgo = new Date(core.clock.now() - OVERDUE_MINUTES * 60_000).toISOString();
  const [retrying, overdue] = await Promise.all([
    models.count(deliveries, matching({ status: 'retrying' })),
    models.count(deliveries, [
      ...matching({ status: ['queued', 'retrying'] }),
      ...between('dueAt', undefined, longAgo),
    ]),
  ]);
  if (overdue > 0) {
    return warning(
      `${overdue} overdue by more than ${OVERDUE_MINUTES} minutes. Is a mailer running?`,
    );
  }
  const waiting = retrying + (await lateLinkMails(core));
  return waiting > 0 ? warning(`${waiting} waiting for another try`) : healthy('None');
}

export function probeMail(core: CoreWithModels): Promise<ProbeResult[]> {
  return Promise.all([
    probe('emailService', core.mail.kind === 'smtp' ? 'SMTP' : 'Outbox', () => mailServer(core)),
    probe('emailService', 'Bus', () => core.bus.probe().then(() => healthy('Answers'))),
    probe('emailService', 'Undelivered mail', () => undelivered(core)),
  ]);
}
