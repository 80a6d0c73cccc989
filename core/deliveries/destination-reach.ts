// Which of a report's destinations have it, over a delivery and all its resends.
import type { Reach } from '../../contracts/deliveries.ts';
import { type DeliveryState, isPending } from '../../domain/delivery-state.ts';

/** `series` is oldest first. */
export function destinationState(series: DeliveryState[], destinationId: string): Reach['state'] {
  const tries = series.flatMap((delivery) =>
    delivery.destinations
      .filter((each) => each.destinationId === destinationId)
      .map((each) => ({ ...each, delivery })),
  );
  const latest = tries.at(-1);
  if (!latest) return 'new';
  if (tries.some(isPending)) return 'under_way';
  // The files of the keys that a resend added are owed too.
  const lacksSome = latest.onlyLacking && latest.status === 'failed';
  if (tries.some(({ status }) => status === 'sent') && !lacksSome) return 'sent';
  if (latest.delivery.isUnchanged) return 'unchanged';
  const hadNothing =
    latest.status === 'skipped' && latest.delivery.status !== 'missed' && latest.delivery.result;
  return hadNothing ? 'no_rows' : 'owed';
}
