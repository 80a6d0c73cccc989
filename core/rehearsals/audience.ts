// How many would get a report if it were sent now.
import { may } from '../../contracts/access.ts';
import { deliveryMessages } from '../../contracts/deliveries.ts';
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import { CHANGED_SINCE_CHECK, conflict } from '../../contracts/errors.ts';
import type { Audience, RehearsalRequest } from '../../contracts/rehearsals.ts';
import { resendMessages } from '../../contracts/resend.ts';
import { isFromData } from '../../contracts/splits.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import { isAllowed } from '../deliveries/addresses.ts';
import { draftRequest } from '../deliveries/commands.ts';
import { audienceDigest, renewedRequest, requestFor } from '../deliveries/requests.ts';
import { givenValues } from '../deliveries/resend.ts';
import { planResend } from '../deliveries/resend-plan.ts';
import type { DeliveryOfReport, ResendSubject } from '../deliveries/resend-rows.ts';
import { loadDestination } from '../destinations/stored.ts';
import { deleteResult } from '../runs/results.ts';
import { confirmationOf, countsOf, listFor, meantOf, type Reached } from '../splits/list.ts';
import { reachedBy } from '../splits/store.ts';
import { type Rehearser, runRehearsal } from './run.ts';

type Count = Omit<Audience, 'repeats'>;

export function addressCounts(
  { config }: Core,
  addresses: string[],
): Pick<Audience, 'recipientCount' | 'notAllowedCount'> {
  const barred = addresses.filter((address) => !isAllowed(config, address));
  return { recipientCount: addresses.length, notAllowedCount: barred.length };
}

async function namedDestinations(
  core: Core,
  { definition }: AutoMail,
): Promise<Audience['destinations']> {
  const loaded = await Promise.all(
    definition.destinations.map(({ destinationId }) => loadDestination(core, destinationId)),
  );
  return loaded.flatMap((each) =>
    each ? { destinationId: each.id, name: each.definition.name, type: each.definition.type } : [],
  );
}

async function countFromData(
  core: Core,
  asker: Rehearser,
  report: AutoMail,
  request: DeliveryRequest,
  reached: Reached,
): Promise<Count> {
  const { result, split } = await runRehearsal(core, asker, report, request, { showsMails: false });
  await deleteResult(core, result);
  const list = listFor(split, { reached });
  return {
    version: report.version,
    startDate: request.startDate,
    endDate: request.endDate,
    destinations: await namedDestinations(core, report),
    mailCount: countsOf(list).mails,
    ...addressCounts(core, list.shares.flatMap(meantOf)),
    hasUnmatchedRows: split.unmatchedRows > 0,
    unmatchedRows: may(asker.account, 'seeSplitDeliveries') ? split.unmatchedRows : null,
    confirm: confirmationOf(core.keys, split),
  };
}

/** It runs the queries only if the recipients come from the data. */
export async function countAudience(
  core: Core,
  asker: Rehearser,
  report: AutoMail,
  body: RehearsalRequest,
): Promise<Count> {
  const request = await draftRequest(core, report, body);
  const { recipients, burst, fromData } = request;
  if (fromData) return countFromData(core, asker, report, request, new Map());
  return {
    version: report.version,
    startDate: request.startDate,
    endDate: request.endDate,
    destinations: await namedDestinations(core, report),
    mailCount: burst ? recipients.length : Math.min(recipients.length, 1),
    ...addressCounts(core, recipients),
    hasUnmatchedRows: false,
    unmatchedRows: null,
    confirm: audienceDigest(core, request),
  };
}

/** Those in today's data who lack a delivery's mail, and so would get a resend that queries again. */
export async function countOwed(
  core: Core,
  asker: Rehearser,
  subject: ResendSubject,
): Promise<Count> {
  const { delivery, report, series } = subject;
  const { fromData } = await planResend(core, asker.account, subject);
  if (!fromData) throw conflict('not_from_data', resendMessages.nothingToCount);
  const slot = {
    at: delivery.scheduledFor,
    startDate: delivery.startDate,
    endDate: delivery.endDate,
  };
  const request = await requestFor(
    core,
    report,
    { deliveryId: '', trigger: 'resend' },
    slot,
    await givenValues(core, delivery),
  );
  return countFromData(core, asker, report, request, await reachedBy(core, series));
}

/** A delivery that failed on a stale count would wait no more, so Send Now is refused while it still does. */
export async function checkCounted(
  core: Core,
  asker: Rehearser,
  { delivery, report }: DeliveryOfReport,
  confirm: string | undefined,
): Promise<void> {
  if (confirm === undefined || delivery.status !== 'waiting' || !isFromData(report.definition))
    return;
  const now = await countFromData(
    core,
    asker,
    report,
    await renewedRequest(core, report, delivery),
    new Map(),
  );
  if (now.confirm !== confirm)
    throw conflict(CHANGED_SINCE_CHECK, deliveryMessages.audienceChanged);
}
