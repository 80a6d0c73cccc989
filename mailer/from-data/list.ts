// Settles, once, whom in a delivery's rows it goes to.
import { deliveryMessages } from '../../contracts/deliveries.ts';
import type { Core } from '../../core/core.ts';
import { loadDelivery } from '../../core/deliveries/requests.ts';
import {
  confirmationOf,
  countsOf,
  listFor,
  type OpenList,
  pairsAmong,
} from '../../core/splits/list.ts';
import type { Split } from '../../core/splits/plan.ts';
import { openList, reachedBy, storeJson } from '../../core/splits/store.ts';
import { type Job, newFileId } from '../job.ts';
import { splitOf, type Stored } from '../rows.ts';
import { Halt } from '../trouble.ts';

async function storeList(core: Core, job: Job, split: Split): Promise<void> {
  const { confirm, earlierIds = [], recipientIds } = job.delivery().fromData ?? {};
  if (confirm !== undefined && confirm !== confirmationOf(core.keys, split))
    throw new Halt(deliveryMessages.dataChanged);
  const earlier = await Promise.all(earlierIds.map((id) => loadDelivery(core, id)));
  const reached = await reachedBy(
    core,
    earlier.filter((each) => each !== null),
  );
  const ids = recipientIds && new Set(recipientIds);
  const chosen = ids && new Set(pairsAmong(split, (id) => ids.has(id)));
  const list = listFor(split, (pair) => chosen?.has(pair) ?? !reached.has(pair));
  const leftOut = chosen
    ? pairsAmong(split, () => true).filter((pair) => !chosen.has(pair) && !reached.has(pair)).length
    : 0;
  const fileId = newFileId('recipients');
  await storeJson(core, fileId, list);
  await job.execute({
    type: 'ListRecipients',
    claimId: job.claimId,
    fileId,
    counts: countsOf(list),
    leftOut,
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
