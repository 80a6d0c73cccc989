// Reads and writes what is known of a delivery's recipients from the data.
import type { MailCounts } from '../../contracts/splits.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import { recipientId, splitMailsDecider, splitMailStream } from '../../domain/split-mails.ts';
import type { Core } from '../core.ts';
import { unwrap } from '../journal/envelope.ts';
import { fileExpired, readJson } from '../runs/results.ts';
import { type OpenList, pairOf, type Reached, type RecipientList } from './list.ts';
import { readersOf, rowCountOf, type Share } from './shares.ts';

/** About what a list and its outcomes take in memory, for each byte of its file. */
const HELD_PER_BYTE = 6;

/** Refuses if it has been cleaned up. A process keeps recent lists, and reads only their new outcomes. */
export async function openList(core: Core, deliveryId: string, fileId: string): Promise<OpenList> {
  const file = await core.files.stat(fileId);
  let open = file && core.recentLists.get(fileId);
  if (!open) {
    const list = await readJson<RecipientList>(core, fileId);
    if (!file || !list) throw fileExpired();
    open = {
      list,
      mails: core.journal.open(splitMailStream(deliveryId), splitMailsDecider, {
        soleWriter: true,
      }),
    };
    core.recentLists.set(fileId, open, { size: HELD_PER_BYTE * file.size });
  }
  await open.mails.refresh();
  return open;
}

/** Whose mail a mail server accepted, and which keys each destination got, in any of these deliveries. */
export async function reachedBy(core: Core, deliveries: DeliveryState[]): Promise<Reached> {
  const reached = new Map<string, number>();
  for (const { id, split, destinations } of deliveries) {
    if (!split) continue;
    const { list, mails } = await openList(core, id, split.fileId);
    const note = (share: Share, reader: string): void => {
      const [pair, rows] = [
        pairOf(share, reader),
        list.hasKeylessRows ? rowCountOf(share) : Infinity,
      ];
      reached.set(pair, Math.max(rows, reached.get(pair) ?? 0));
    };
    for (const [mail, share] of list.shares.entries()) {
      for (const [place, address] of readersOf(share).entries())
        if (mails.known.state.addresses.get(recipientId(mail, place))?.status === 'sent')
          note(share, address);
    }
    for (const { destinationId, written, refused } of destinations) {
      const due = list.shares.filter(({ destinationIds }) =>
        destinationIds.includes(destinationId),
      );
      for (const [place, share] of due.slice(0, written).entries())
        if (!refused?.includes(place)) note(share, destinationId);
    }
  }
  return reached;
}

/** As of its latest mail. The delivery's own are as of its last attempt. */
export async function latestCounts(
  { log }: Pick<Core, 'log'>,
  { id, counts }: DeliveryState,
): Promise<MailCounts | null> {
  const last = counts && (await log.lastEvent(splitMailStream(id)));
  const event = last && unwrap(last);
  return event?.type === 'SplitMailAttempted' ? event.data.counts : counts;
}
