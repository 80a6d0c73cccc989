// The list of a delivery's recipients from the data, which is kept beside its rows.
import type { SplitMailEvent } from '../../contracts/delivery-events.ts';
import type { MailCounts } from '../../contracts/splits.ts';
import { recipientId, type SplitMails } from '../../domain/split-mails.ts';
import type { Stream } from '../journal/stream.ts';
import type { Keys } from '../keys.ts';
import { addressKey, listKey } from './keys.ts';
import { readersOf, rowCountOf, type Share, type Split } from './shares.ts';

export interface ListedShare extends Share {
  /** The places, among `to` and then `cc`, of those whom this delivery is for. A resend is for some. */
  meant: number[];
  /** The destinations that this delivery writes its files to. */
  destinationIds: string[];
}

export interface RecipientList extends Split {
  format: 1;
  shares: ListedShare[];
}

/** A list with the fate of its mails. */
export interface OpenList {
  list: RecipientList;
  mails: Stream<SplitMails, SplitMailEvent>;
}

/** By `pairOf`: how many rows that reader got of that key, or `Infinity` if no more are to be expected. */
export type Reached = ReadonlyMap<string, number>;

/** One address or destination of one key. It means the same in the rows of another query. */
export function pairOf({ key }: Share, reader: string): string {
  return `${addressKey(reader)} ${key}`;
}

export function lacks(reached: Reached, share: Share, reader: string): boolean {
  return (reached.get(pairOf(share, reader)) ?? -1) < rowCountOf(share);
}

/** The addresses of a mail that its delivery is for. */
export function meantOf(share: ListedShare): string[] {
  return readersOf(share).filter((_, place) => share.meant.includes(place));
}

export interface Wanted {
  reached: Reached;
  /** The only recipients that it is for, by their ids. Otherwise it is for all who lack their mail. */
  recipientIds?: string[];
  destinations?: { destinationId: string; onlyLacking?: boolean }[];
  /** The rows are those of a new query. */
  isQueried?: boolean;
}

export function listFor(
  split: Split,
  { reached, recipientIds, destinations = [], isQueried }: Wanted,
): RecipientList {
  const chosen = recipientIds && new Set(recipientIds);
  const shares = split.shares.map((share, mail) => {
    const readers = readersOf(share);
    const meant = [...readers.keys()].filter(
      (place) =>
        chosen?.has(recipientId(mail, place)) ?? lacks(reached, share, readers[place] as string),
    );
    // A destination keeps a key's files while they agree with a mail that someone has.
    const isRenewed = isQueried && meant.length === readers.length;
    const due = destinations.filter(
      ({ destinationId, onlyLacking }) =>
        !onlyLacking || isRenewed || lacks(reached, share, destinationId),
    );
    return { ...share, meant, destinationIds: due.map(({ destinationId }) => destinationId) };
  });
  return { ...split, format: 1, shares };
}

/** How many addresses in the `newest` rows lack their mail, and are not among those whom the list is for. */
export function leftOutOf(list: RecipientList, newest: Split, reached: Reached): number {
  const meant = new Set(
    list.shares.flatMap((share) => meantOf(share).map((address) => pairOf(share, address))),
  );
  const isLeftOut = (share: Share, address: string): boolean =>
    lacks(reached, share, address) && !meant.has(pairOf(share, address));
  return newest.shares.flatMap((share) =>
    readersOf(share).filter((address) => isLeftOut(share, address)),
  ).length;
}

export function countsOf({ shares }: RecipientList): MailCounts {
  const mailed = shares.filter(({ meant }) => meant.length > 0);
  const recipients = mailed.reduce((sum, { meant }) => sum + meant.length, 0);
  return { mails: mailed.length, recipients, sent: 0, outbox: 0, failed: 0 };
}

/** The same for the same keys and addresses. It is keyed, so it tells nothing of them. */
export function confirmationOf(keys: Keys, { shares }: Split): string {
  const lines = shares.map(({ key, to, cc }) => JSON.stringify([key, listKey(to), listKey(cc)]));
  return keys.sign('confirm', 'recipients', lines.sort().join('\n'));
}
