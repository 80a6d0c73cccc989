// Settles, once, whom in a delivery's rows it goes to.
import type { Core } from '../../core/core.ts';
import { latestListed } from '../../core/deliveries/reach.ts';
import { loadDelivery } from '../../core/deliveries/requests.ts';
import { storeJson } from '../../core/runs/results.ts';
import { countsOf, listFor, type OpenList, leftOutOf } from '../../core/splits/list.ts';
import type { Split } from '../../core/splits/shares.ts';
import { openList, reachedBy } from '../../core/splits/store.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import { type Job, newFileId } from '../job.ts';
import { splitOf, type Stored } from '../rows.ts';

/** The deliveries of the same mail that a resend follows. */
export async function earlierOf(core: Core, job: Job): Promise<DeliveryState[]> {
  const ids = job.delivery().fromData?.earlierIds ?? [];
  return (await Promise.all(ids.map((id) => loadDelivery(core, id)))).filter(
    (each) => each !== null,
  );
}

async function storeList(core: Core, job: Job, split: Split): Promise<void> {
  const { fromData, destinations, queried } = job.delivery();
  const earlier = await earlierOf(core, job);
  const reached = await reachedBy(core, earlier);
  const latest = queried ? undefined : latestListed(earlier);
  const newest = latest?.split
    ? (await openList(core, latest.id, latest.split.fileId)).list
    : split;
  const list = listFor(split, {
    reached,
    recipientIds: fromData?.recipientIds,
    destinations,
    isQueried: queried,
  });
  const fileId = newFileId('recipients');
  await storeJson(core, fileId, list);
  await job.execute({
    type: 'ListRecipients',
    claimId: job.claimId,
    fileId,
    counts: countsOf(list),
    leftOut: leftOutOf(list, newest, reached),
  });
}

/** A resend of stored rows numbers its mails as the delivery that it was chosen from does. */
async function chosenFrom(core: Core, job: Job): Promise<Split | null> {
  const { resendOf, fromData } = job.delivery();
  const source =
    resendOf && fromData?.recipientIds?.length ? await loadDelivery(core, resendOf) : null;
  return source?.split ? (await openList(core, source.id, source.split.fileId)).list : null;
}

/** `null` if the claim was lost before they were listed. */
export async function listRecipients(
  core: Core,
  job: Job,
  stored: Stored,
  planned: Split | null,
): Promise<OpenList | null> {
  if (!job.delivery().split)
    await storeList(
      core,
      job,
      planned ?? (await chosenFrom(core, job)) ?? (await splitOf(core, stored)),
    );
  const { id, split } = job.delivery();
  return split && openList(core, id, split.fileId);
}
