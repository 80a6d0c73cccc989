import { recipientsOf } from '../../contracts/auto-mail.ts';
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import { resolveParameters } from '../../contracts/parameter-values.ts';
import type { ParameterValues } from '../../contracts/parameters.ts';
import type { Period, Slot } from '../../contracts/schedule.ts';
import { deliveryDecider, type DeliveryState, deliveryStream } from '../../domain/deliveries.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Core } from '../core.ts';

export function loadDelivery(
  { journal }: Pick<Core, 'journal'>,
  id: string,
): Promise<DeliveryState | null> {
  return journal.load(deliveryStream(id), deliveryDecider);
}

/** A delivery of the report as it now is, to all its recipients. `values` replace its defaults. */
export function requestFor(
  { id, version, definition }: AutoMail,
  { deliveryId, trigger }: Pick<DeliveryRequest, 'deliveryId' | 'trigger'>,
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
  };
}

/** Names a slot's delivery, and so its stream: a period is requested once, whoever asks and when. */
export function slotDeliveryId(reportId: string, { startDate, endDate }: Period): string {
  return `${reportId}_${startDate}_${endDate}`;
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
