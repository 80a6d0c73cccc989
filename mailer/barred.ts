// Before each send, the report and the settings are checked as they are now.
import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import { deliveryMessages, type Outcome } from '../contracts/deliveries.ts';
import { isAllowed } from '../core/deliveries/addresses.ts';
import { onReportList } from '../core/deliveries/requests.ts';
import { splitChanged } from '../core/reports/versions.ts';
import { type DestinationState, isPending } from '../domain/delivery-state.ts';
import type { Job, Mailer } from './job.ts';
import { waiting } from './recipients.ts';
import { Halt } from './trouble.ts';

type Bar = Omit<Outcome, 'address'>;

const skipped = (error: string): Bar => ({ status: 'skipped', error });
const failed = (error: string): Bar => ({ status: 'failed', error });

function barDestination(
  job: Job,
  { destinationId, written, refused }: DestinationState,
  bar: Bar,
): Promise<void> {
  const outcome = { ...bar, detailFileId: null, written, refused };
  return job.execute({ type: 'RecordDestination', destinationId, outcome });
}

/**
 * Records who and what may no longer get the report, and gives its definition for this delivery.
 * Recipients from the data are not on the report, so for them all it throws `Halt`.
 */
export async function dropBarred({ config }: Mailer, job: Job): Promise<AutoMailDefinition> {
  const { current, definition } = await job.report();
  const delivery = job.delivery();
  const isResplit = splitChanged(definition, current.definition);
  if (delivery.fromData) {
    if (current.deleted) throw new Halt(deliveryMessages.reportDeleted);
    if (isResplit) throw new Halt(deliveryMessages.splitChanged);
    if (!current.isActive) throw new Halt(deliveryMessages.paused);
  }

  function barOn(isOnReport: boolean, removed: string): Bar | null {
    if (current.deleted) return skipped(deliveryMessages.reportDeleted);
    if (!isOnReport) return skipped(removed);
    return isResplit ? failed(deliveryMessages.splitChanged) : null;
  }

  const isListed = onReportList(current);
  const outcomes = waiting(delivery).flatMap((address) => {
    const bar = barOn(
      delivery.trigger === 'test' || isListed(address),
      deliveryMessages.recipientRemoved,
    );
    if (bar) return { address, ...bar };
    return isAllowed(config, address)
      ? []
      : { address, ...failed(deliveryMessages.domainNotAllowed) };
  });
  await job.execute({ type: 'RecordOutcomes', outcomes });

  const ids = current.definition.destinations.map(({ destinationId }) => destinationId);
  for (const destination of delivery.destinations.filter(isPending)) {
    const bar = barOn(ids.includes(destination.destinationId), deliveryMessages.destinationRemoved);
    if (bar) await barDestination(job, destination, bar);
  }
  return definition;
}

/** Skips every listed recipient and destination that still waits. */
export async function skipAll(job: Job, reason: string): Promise<void> {
  const outcomes = waiting(job.delivery()).map((address) => ({ address, ...skipped(reason) }));
  await job.execute({ type: 'RecordOutcomes', outcomes });
  for (const destination of job.delivery().destinations.filter(isPending))
    await barDestination(job, destination, skipped(reason));
}

/** Whether this mailer may still send the delivery, by its latest events. */
export async function stillHolds(job: Job): Promise<boolean> {
  await job.refresh();
  return !job.signal.aborted && job.delivery().claimId === job.claimId;
}
