// Reads and writes what is known of a delivery's recipients from the data.
import { json } from 'node:stream/consumers';
import type { MailCounts } from '../../contracts/splits.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import { splitMailsDecider, splitMailStream } from '../../domain/split-mails.ts';
import type { Core } from '../core.ts';
import { unwrap } from '../journal/envelope.ts';
import { fileExpired } from '../runs/results.ts';
import { type OpenList, type Pairs, pairsAmong, type RecipientList } from './list.ts';

/** About what a list and its outcomes take in memory, for each byte of its file. */
const HELD_PER_BYTE = 6;

export async function storeJson(
  { files }: Pick<Core, 'files'>,
  fileId: string,
  value: unknown,
): Promise<void> {
  await files.write(fileId, [Buffer.from(JSON.stringify(value))]);
}

/** `null` once the file has been cleaned up. */
export async function readJson<T>(
  { files }: Pick<Core, 'files'>,
  fileId: string,
): Promise<T | null> {
  const file = await files.read(fileId);
  return file && ((await json(file)) as T);
}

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

/** Whose mail a mail server accepted, in any of these deliveries. */
export async function reachedBy(core: Core, deliveries: DeliveryState[]): Promise<Pairs> {
  const reached = new Set<string>();
  for (const { id, split } of deliveries) {
    if (!split) continue;
    const { list, mails } = await openList(core, id, split.fileId);
    const { addresses } = mails.known.state;
    for (const pair of pairsAmong(list, (each) => addresses.get(each)?.status === 'sent'))
      reached.add(pair);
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
