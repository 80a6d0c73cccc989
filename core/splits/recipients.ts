// The recipients from the data of one delivery, as its page lists them.
import type { DeliveryRecipient } from '../../contracts/deliveries.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import { type AddressState, recipientId } from '../../domain/split-mails.ts';
import type { Core } from '../core.ts';
import { readJson } from '../runs/results.ts';
import { lacks } from './list.ts';
import { readersOf } from './shares.ts';
import { openList, reachedBy } from './store.ts';

/** The mail server's words for one mail, by the place of each address, and what the mail went without. */
export type MailErrors = Record<number, string> & { flaw?: string };

export interface Listed extends DeliveryRecipient {
  place: number;
  isFlawed: boolean;
  errorsFileId: string | null;
}

/** Whoever is still waiting at the end gets nothing. */
function statusOf(
  { finishedAt }: DeliveryState,
  known: AddressState | undefined,
): DeliveryRecipient['status'] {
  const own = known?.status ?? 'queued';
  if (own === 'outbox') return 'sent';
  return !finishedAt || own === 'sent' ? own : 'failed';
}

/** Without their errors. `series` has the other deliveries of the same mail. */
export async function listedRecipients(
  core: Core,
  delivery: DeliveryState,
  series: DeliveryState[],
): Promise<Listed[]> {
  if (!delivery.split) return [];
  const { list, mails } = await openList(core, delivery.id, delivery.split.fileId);
  const others = series.filter(({ id }) => id !== delivery.id);
  const reached = await reachedBy(core, await withLists(core, others));
  return list.shares.flatMap((share, mail) =>
    share.meant.map((place) => {
      const [id, address] = [recipientId(mail, place), readersOf(share)[place] as string];
      const known = mails.known.state.addresses.get(id);
      return {
        id,
        address,
        status: statusOf(delivery, known),
        error: null,
        outbox: known?.status === 'outbox',
        mail,
        key: share.key,
        isCopy: place >= share.to.length,
        rowCount: share.rows[0] ?? 0,
        reachedOtherwise: known?.status !== 'sent' && !lacks(reached, share, address),
        flaw: null,
        isFlawed: known?.isFlawed ?? false,
        place,
        errorsFileId: known?.errorsFileId ?? null,
      };
    }),
  );
}

/** Those whose list has not been cleaned up. */
export async function withLists(
  { files }: Pick<Core, 'files'>,
  deliveries: DeliveryState[],
): Promise<DeliveryState[]> {
  const found = await Promise.all(
    deliveries.map(async ({ split }) => split && files.stat(split.fileId)),
  );
  return deliveries.filter((_, at) => found[at]);
}

export async function withErrors(
  core: Core,
  delivery: DeliveryState,
  page: Listed[],
): Promise<DeliveryRecipient[]> {
  const shown: DeliveryRecipient[] = [];
  for (const { place, isFlawed, errorsFileId, ...recipient } of page) {
    const errors = errorsFileId ? await readJson<MailErrors>(core, errorsFileId) : null;
    const usual = recipient.status === 'failed' ? delivery.error : null;
    shown.push({
      ...recipient,
      error: errors?.[place] ?? usual,
      flaw: (isFlawed && errors?.flaw) || null,
    });
  }
  return shown;
}
