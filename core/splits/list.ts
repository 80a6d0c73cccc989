// The list of a delivery's recipients from the data, which is kept beside its rows.
import type { SplitMailEvent } from '../../contracts/delivery-events.ts';
import type { MailCounts } from '../../contracts/splits.ts';
import { recipientId, type SplitMails } from '../../domain/split-mails.ts';
import type { Stream } from '../journal/stream.ts';
import type { Keys } from '../keys.ts';
import { addressKey, listKey } from './keys.ts';
import type { Share, Split } from './plan.ts';

export interface ListedShare extends Share {
  /** The places, among `to` and then `cc`, of those whom this delivery is for. A resend is for some. */
  meant: number[];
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

/** One address of one key. It means the same in the rows of another query. */
export type Pairs = ReadonlySet<string>;

export function pairOf({ key }: Share, address: string): string {
  return `${addressKey(address)} ${key}`;
}

export function readersOf({ to, cc }: Pick<Share, 'to' | 'cc'>): string[] {
  return [...to, ...cc];
}

/** The pairs of those recipients whose ids are wanted. */
export function pairsAmong({ shares }: Split, isWanted: (id: string) => boolean): string[] {
  return shares.flatMap((share, mail) =>
    readersOf(share).flatMap((address, place) =>
      isWanted(recipientId(mail, place)) ? pairOf(share, address) : [],
    ),
  );
}

export function listFor(split: Split, isMeant: (pair: string) => boolean): RecipientList {
  const shares = split.shares.map((share) => ({
    ...share,
    meant: readersOf(share).flatMap((address, place) =>
      isMeant(pairOf(share, address)) ? place : [],
    ),
  }));
  return { ...split, format: 1, shares };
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
