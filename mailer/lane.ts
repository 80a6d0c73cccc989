import type { Core } from '../core/core.ts';
import { deliveryDecider, deliveryStream } from '../core/deliveries/decider.ts';
import { askerOf, dueAtOf } from '../core/deliveries/state.ts';
import { loadVersions } from '../core/deliveries/versions.ts';
import { laneOf } from '../core/runs/slots.ts';

const SENDING = 'sending';

/**
 * The lane in which a delivery waits for a mailer's hands, or `null` if it needs nothing more. It is
 * that of its query until that has run, so that no retry, resend or notice waits behind a query.
 */
export async function laneOfDelivery(core: Core, id: string): Promise<string | null> {
  const delivery = await core.journal.load(deliveryStream(id), deliveryDecider);
  if (!delivery || dueAtOf(delivery) === null) return null;
  if (delivery.result || delivery.finishedAt) return SENDING;
  const { asked } = await loadVersions(core, delivery);
  return laneOf({ userId: askerOf(delivery), dataSourceId: asked?.definition.dataSourceId ?? '' });
}
