import { type AutoMailDefinition, recipientsOf } from '../../contracts/auto-mail.ts';
import { deliveryMessages } from '../../contracts/deliveries.ts';
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import { resolveParameters } from '../../contracts/parameter-values.ts';
import type { ParameterValues } from '../../contracts/parameters.ts';
import type { Period, Slot } from '../../contracts/schedule.ts';
import { isFromData } from '../../contracts/splits.ts';
import { deliveryDecider, deliveryStream } from '../../domain/deliveries.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import { loadDestination } from '../destinations/stored.ts';
import { listKey } from '../splits/keys.ts';
import { withMembers } from './members.ts';

type NamedDestination = NonNullable<DeliveryRequest['destinations']>[number];

const DELETED_DESTINATION = 'Deleted destination';

export function loadDelivery(
  { journal }: Pick<Core, 'journal'>,
  id: string,
): Promise<DeliveryState | null> {
  return journal.load(deliveryStream(id), deliveryDecider);
}

/** Under the names that they have now. */
export async function destinationsOf(
  core: Core,
  { destinations }: Pick<AutoMailDefinition, 'destinations'>,
): Promise<NamedDestination[]> {
  const loaded = await Promise.all(
    destinations.map(({ destinationId }) => loadDestination(core, destinationId)),
  );
  return destinations.map((each, at) => ({
    ...each,
    name: loaded[at]?.definition.name ?? DELETED_DESTINATION,
  }));
}

/** Groups can grow and shrink without an edit of the report. */
async function audienceOf(
  core: Core,
  report: AutoMail,
): Promise<Pick<DeliveryRequest, 'recipients' | 'destinations' | 'groupFault' | 'fromData'>> {
  const { definition } = await withMembers(core, report);
  const recipients = recipientsOf(definition);
  const destinations = await destinationsOf(core, definition);
  const further = {
    ...(destinations.length > 0 && { destinations }),
    ...(isFromData(definition) && { fromData: {} }),
  };
  if (definition.mailGroupIds.length === 0) return { recipients, ...further };
  if (recipients.length > core.config.limits.maxMailRecipients)
    return { recipients: recipientsOf(report.definition), groupFault: 'too_many', ...further };
  if (recipients.length + destinations.length === 0)
    return { recipients, groupFault: 'no_members' };
  return { recipients, ...further };
}

export function groupFaultMessage(
  { config }: Pick<Core, 'config'>,
  fault: NonNullable<DeliveryRequest['groupFault']>,
): string {
  return fault === 'no_members'
    ? deliveryMessages.noMembers
    : deliveryMessages.tooManyMembers(config.limits.maxMailRecipients);
}

export type Origin = Pick<DeliveryRequest, 'deliveryId' | 'trigger'>;

/** A delivery of the report as it now is, to its listed addresses. `values` replace its defaults. */
export function listedRequest(
  { id, version, definition }: AutoMail,
  { deliveryId, trigger }: Origin,
  { at, startDate, endDate }: Slot,
  values: ParameterValues = {},
): DeliveryRequest {
  return {
    deliveryId,
    reportId: id,
    reportName: definition.name,
    reportVersion: version,
    trigger,
    scheduledFor: at,
    startDate,
    endDate,
    parameters: resolveParameters(definition.parameters, values),
    recipients: recipientsOf(definition),
    burst: definition.burstColumn !== null,
    // Whoever asks for a test is waiting for a mail.
    skipsEmpty: definition.skipWhenEmpty && trigger !== 'test',
    resendOf: null,
    ...(trigger === 'schedule' && definition.waitUntil && { waits: true }),
  };
}

/** The same to its groups, its recipients from the data and its destinations too, unless it is a test. */
export async function requestFor(
  core: Core,
  report: AutoMail,
  origin: Origin,
  slot: Slot,
  values?: ParameterValues,
): Promise<DeliveryRequest> {
  const request = listedRequest(report, origin, slot, values);
  return origin.trigger === 'test' ? request : { ...request, ...(await audienceOf(core, report)) };
}

/** The request of a delivery whose wait is over: today's report, for the dates of its slot. */
export function renewedRequest(
  core: Core,
  report: AutoMail,
  delivery: DeliveryState,
): Promise<DeliveryRequest> {
  const { id: deliveryId, trigger, scheduledFor: at, startDate, endDate } = delivery;
  return requestFor(core, report, { deliveryId, trigger }, { at, startDate, endDate });
}

/** The same for the same recipients and destinations. */
export function audienceDigest(
  { keys }: Pick<Core, 'keys'>,
  { recipients, destinations = [] }: DeliveryRequest,
): string {
  const ids = destinations.map(({ destinationId }) => destinationId);
  return keys.sign('confirm', 'audience', listKey(recipients), listKey(ids));
}

/** Tells whether an address is still among the report's recipients. */
export function onReportList({ definition }: AutoMail): (address: string) => boolean {
  const listed = new Set(recipientsOf(definition).map((address) => address.toLowerCase()));
  return (address) => listed.has(address.toLowerCase());
}

/** The name of a delivery's files, without an extension. */
export function fileNameOf({
  reportName,
  startDate,
  endDate,
}: Period & { reportName: string }): string {
  const words = reportName.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ').trim();
  const name = [...words].slice(0, 60).join('').trim().replaceAll(' ', '_') || 'report';
  return `${name}_${startDate}_to_${endDate}`;
}
