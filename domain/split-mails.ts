// The fate of a delivery's mails to recipients from the data. It has a stream of its own, so that
// the delivery stays quick to read however many mails it has.
import { Map } from 'immutable';
import type { SplitMailEvent } from '../contracts/delivery-events.ts';
import type { MailCounts } from '../contracts/splits.ts';
import type { Decider } from './decider.ts';

type Attempt = SplitMailEvent['data'];
export type PlaceOutcome = Attempt['outcomes'][number];

export interface AddressState extends Pick<Attempt, 'errorsFileId' | 'isFlawed'> {
  status: PlaceOutcome['status'];
}

export interface SplitMails {
  /** By `recipientId`. One that was never tried has no entry. */
  addresses: Map<string, AddressState>;
  counts: MailCounts | null;
}

/** `counts` are the delivery's before any mail. */
export type RecordMail = Attempt;

export function splitMailStream(deliveryId: string): string {
  return `split_mails-${deliveryId}`;
}

export function recipientId(mail: number, place: number): string {
  return `${mail}-${place}`;
}

export function isSettled({ addresses }: SplitMails, mail: number, place: number): boolean {
  const status = addresses.get(recipientId(mail, place))?.status;
  return status !== undefined && status !== 'retrying';
}

/** The outcomes that change anything. An address that is put off again adds nothing to the log. */
export function newsAmong<T extends PlaceOutcome>(
  state: SplitMails,
  mail: number,
  outcomes: T[],
): T[] {
  return outcomes.filter(
    ({ place, status }) =>
      !isSettled(state, mail, place) &&
      state.addresses.get(recipientId(mail, place))?.status !== status,
  );
}

export const splitMailsDecider: Decider<RecordMail, SplitMails, SplitMailEvent> = {
  initial: { addresses: Map(), counts: null },

  decide(command, state) {
    const outcomes = newsAmong(state, command.mail, command.outcomes);
    if (outcomes.length === 0) return [];
    const counts = { ...(state.counts ?? command.counts) };
    for (const { status } of outcomes) if (status !== 'retrying') counts[status] += 1;
    if (command.isFlawed) counts.flawed = (counts.flawed ?? 0) + 1;
    return [{ type: 'SplitMailAttempted', data: { ...command, outcomes, counts } }];
  },

  evolve(state, { data: { mail, outcomes, errorsFileId, isFlawed, counts } }) {
    const addresses = outcomes.reduce(
      (known, { place, status }) =>
        known.set(recipientId(mail, place), { status, errorsFileId, isFlawed }),
      state.addresses,
    );
    return { addresses, counts };
  },
};
