import type { ProbeResult } from '../../../contracts/administration.ts';
import { waitingLinkMails } from '../../../core/accounts/link-mails.ts';
import { deliveries } from '../../../projections/deliveries.ts';
import { between, matching } from '../../../projections/engine/conditions.ts';
import type { Api } from '../../api.ts';
import { type Finding, healthy, probe, warning } from './probe.ts';

const OVERDUE_MINUTES = 5;
const LINK_LATE_MS = 60_000;

async function mailServer({ mail }: Api): Promise<Finding> {
  await mail.probe();
  return mail.kind === 'smtp'
    ? healthy('Accepts connections')
    : warning('SMTP_URL is not set, so mail is kept here and not sent');
}

async function lateLinkMails(api: Api): Promise<number> {
  let late = 0;
  for await (const { requestedAt } of waitingLinkMails(api))
    if (api.clock.now() - requestedAt > LINK_LATE_MS) late += 1;
  return late;
}

async function undelivered(api: Api): Promise<Finding> {
  const { models } = api;
  const longAgo = new Date(api.clock.now() - OVERDUE_MINUTES * 60_000).toISOString();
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
  const waiting = retrying + (await lateLinkMails(api));
  return waiting > 0 ? warning(`${waiting} waiting for another try`) : healthy('None');
}

export function probeMail(api: Api): Promise<ProbeResult[]> {
  return Promise.all([
    probe('emailService', api.mail.kind === 'smtp' ? 'SMTP' : 'Outbox', () => mailServer(api)),
    probe('emailService', 'Bus', () => api.bus.probe().then(() => healthy('Answers'))),
    probe('emailService', 'Undelivered mail', () => undelivered(api)),
  ]);
}
