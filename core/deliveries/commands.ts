// Sending a report by hand.
import type { z } from 'zod';
import { checkRange } from '../../contracts/date-range.ts';
import {
  deliveryMessages,
  type runRequest,
  type sendNowRequest,
} from '../../contracts/deliveries.ts';
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import { CHANGED_SINCE_CHECK, conflict } from '../../contracts/errors.ts';
import { type DeliveryCommand, deliveryDecider, deliveryStream } from '../../domain/deliveries.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import { type AutoMail, checkActive } from '../../domain/reports.ts';
import { checkAsked } from '../choices/check.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { checkRecipients } from './addresses.ts';
import { periodNow } from './period.ts';
import {
  audienceDigest,
  groupFaultMessage,
  type Origin,
  renewedRequest,
  requestFor,
} from './requests.ts';
import type { DeliveryOfReport } from './resend-rows.ts';
import { checkAsShown, type Sender, startDelivery } from './start.ts';

type RunRequest = z.infer<typeof runRequest>;

/** Someone is there to be told, so nothing is requested that is bound to fail. */
function checkGroups(core: Core, { groupFault }: DeliveryRequest): void {
  if (groupFault)
    throw conflict(
      groupFault === 'no_members' ? 'no_recipients' : 'too_many_recipients',
      groupFaultMessage(core, groupFault),
    );
}

/** What a delivery for now would be: for the dates given, or else for the report's present period. */
export async function draftRequest(
  core: Core,
  report: AutoMail,
  run: RunRequest,
  origin: Origin = { deliveryId: '', trigger: 'manual' },
): Promise<DeliveryRequest> {
  const { definition } = report;
  const { startDate, endDate } = run;
  checkAsShown(report, run.version);
  checkRange(run, definition);
  const period = startDate && endDate ? { startDate, endDate } : await periodNow(core, definition);
  const request = await requestFor(
    core,
    report,
    origin,
    { at: isoNow(core.clock), ...period },
    run.parameters,
  );
  checkGroups(core, request);
  return request;
}

async function requestNow(
  core: Core,
  { account }: Sender,
  report: AutoMail,
  run: RunRequest,
  origin: Origin,
): Promise<DeliveryRequest> {
  const request = await draftRequest(core, report, run, origin);
  const { startDate, endDate, parameters } = request;
  await checkAsked(core, account, {
    definition: report.definition,
    period: { startDate, endDate },
    parameters,
  });
  return request;
}

/** Recipients from the data are known only once the query has run, so the mailer compares those. */
function confirmed(
  core: Core,
  request: DeliveryRequest,
  confirm: string | undefined,
): DeliveryRequest {
  if (confirm === undefined) return request;
  if (request.fromData) return { ...request, fromData: { confirm } };
  if (confirm === audienceDigest(core, request)) return request;
  throw conflict(CHANGED_SINCE_CHECK, deliveryMessages.audienceChanged);
}

export function sendNow(
  core: Core,
  sender: Sender,
  report: AutoMail,
  run: RunRequest,
): Promise<DeliveryState> {
  return startDelivery(core, sender, async (deliveryId) => {
    checkActive(report);
    const request = await requestNow(core, sender, report, run, { deliveryId, trigger: 'manual' });
    return { type: 'Request', request: confirmed(core, request, run.confirm) };
  });
}

/** A test goes to the sender alone, and works while the report is paused. */
export function sendTest(
  core: Core,
  sender: Sender,
  report: AutoMail,
  run: RunRequest,
): Promise<DeliveryState> {
  return startDelivery(core, sender, async (deliveryId) => {
    const request = await requestNow(core, sender, report, run, { deliveryId, trigger: 'test' });
    const recipients = [sender.account.email];
    checkRecipients(core.config, { recipients });
    return { type: 'Request', request: { ...request, recipients } };
  });
}

/** Lets a waiting delivery go, whatever its condition says. */
export async function endWait(
  core: Core,
  { delivery, report }: DeliveryOfReport,
  { version, confirm }: z.infer<typeof sendNowRequest>,
  cause: Cause,
): Promise<DeliveryState> {
  async function prepare(): Promise<DeliveryCommand> {
    checkActive(report);
    checkAsShown(report, version);
    const request = await renewedRequest(core, report, delivery);
    checkGroups(core, request);
    return { type: 'Release', request: confirmed(core, request, confirm), byHand: true };
  }
  const { state } = await core.journal.execute(
    deliveryStream(delivery.id),
    deliveryDecider,
    prepare,
    cause,
  );
  return state ?? delivery;
}
