// Where a delivery stands, as its events tell.
import {
  type Caveats,
  deliveryMessages,
  type DeliveryStatus,
  outboxShareOf,
  type Outcome,
} from '../contracts/deliveries.ts';
import type { DeliveryEvent, DeliveryRequest } from '../contracts/delivery-events.ts';
import type { ReportDestination } from '../contracts/destinations.ts';
import type { Actor, Recorded } from '../contracts/envelope.ts';
import type { StoredResult } from '../contracts/executions.ts';
import type { MailCounts } from '../contracts/splits.ts';

export interface RecipientState extends Outcome {
  /** Its status is `sent`, but there was no mail server, so the mail was kept in the outbox. */
  outbox?: boolean;
}

export interface DestinationOutcome {
  status: Outcome['status'];
  error: string | null;
  detailFileId: string | null;
  /** How many keys of a split report are done, and the places of those among them that it refused. */
  written: number;
  refused?: number[];
}

export interface DestinationState extends ReportDestination, DestinationOutcome {
  name: string;
  onlyLacking?: boolean;
}

export interface DeliveryState extends Omit<
  DeliveryRequest,
  'deliveryId' | 'recipients' | 'destinations'
> {
  id: string;
  requester: Actor;
  requestedAt: string;
  /** The position of its request in the log. It orders deliveries even if the clock was wrong. */
  requestPosition: string;
  /** It was requested while the clock was ahead, and does not count as its slot's. */
  isVoid: boolean;
  status: DeliveryStatus;
  recipients: RecipientState[];
  destinations: DestinationState[];
  /** Set once it has had to wait. */
  waitDeadline: string | null;
  /** When its wait ended, and who ended it, unless its condition did. */
  release: { at: string; by: string | null } | null;
  /** For recipients from the data, once they are listed. `counts` is as of its last attempt. */
  split: { fileId: string; leftOut: number } | null;
  counts: MailCounts | null;
  isUnchanged: boolean;
  claimId: string | null;
  result: StoredResult | null;
  unmatchedRows: number | null;
  /** It ran the query itself, and did not take over an earlier delivery's rows. */
  queried: boolean;
  /** When the first retry was scheduled. */
  failingSince: string | null;
  retryAt: string | null;
  finishedAt: string | null;
  error: string | null;
  detailFileId: string | null;
  /** The users who are still owed a mail about the outcome. */
  notify: string[];
}

export function isPending({ status }: Pick<Outcome, 'status'>): boolean {
  return status === 'queued' || status === 'retrying';
}

/** Who asked for it, unless a schedule did. */
export function askerOf({ trigger, requester }: DeliveryState): string | undefined {
  return trigger === 'schedule' ? undefined : requester.id;
}

/** Whether the fate of each recipient's mail tells who had rows, which only admins may know. */
export function tellsWhoHadRows({ burst, skipsEmpty, fromData }: DeliveryState): boolean {
  return burst && (skipsEmpty || fromData !== undefined);
}

/** A mail server has accepted its mail. */
export function hasMail({ status, outbox }: RecipientState): boolean {
  return status === 'sent' && !outbox;
}

/** Whether any mail was taken, if only by the outbox, or any destination has any of it. */
export function reachedAny({ recipients, destinations, counts }: DeliveryState): boolean {
  return (
    [...recipients, ...destinations].some(({ status }) => status === 'sent') ||
    destinations.some(({ written, refused = [] }) => written > refused.length) ||
    (counts !== null && counts.sent + counts.outbox > 0)
  );
}

/** Whether it may not go out until its report's condition is true. */
export function mustWait({ waits, release, result, finishedAt }: DeliveryState): boolean {
  return Boolean(waits) && !release && !result && !finishedAt;
}

export function caveatsOf({ recipients, counts, unmatchedRows }: DeliveryState): Caveats {
  const sent = recipients.some(hasMail) || Boolean(counts?.sent);
  const kept = recipients.some(({ outbox }) => outbox) || Boolean(counts?.outbox);
  return { outbox: outboxShareOf({ sent, kept }), hasUnmatchedRows: (unmatchedRows ?? 0) > 0 };
}

/** The owner hears of rows that go to nobody, once for each query, and of mails that went out flawed. */
export function concernsOwner(delivery: DeliveryState): boolean {
  return (
    (delivery.queried && caveatsOf(delivery).hasUnmatchedRows) || Boolean(delivery.counts?.flawed)
  );
}

/** When a mailer has something to do for it, or `null` if never again. A condition is checked sooner. */
export function dueAtOf(delivery: DeliveryState): string | null {
  if (delivery.status === 'waiting') return delivery.waitDeadline;
  if (!delivery.finishedAt) return delivery.retryAt ?? delivery.release?.at ?? delivery.requestedAt;
  return delivery.notify.length > 0 ? delivery.finishedAt : null;
}

const QUEUED = { status: 'queued', error: null } as const;

function requested(
  { deliveryId: id, recipients, destinations = [], ...request }: DeliveryRequest,
  origin: Pick<DeliveryState, 'requester' | 'requestedAt' | 'requestPosition'>,
): DeliveryState {
  return {
    id,
    ...origin,
    isVoid: false,
    status: 'queued',
    recipients: recipients.map((address) => ({ address, ...QUEUED })),
    destinations: destinations.map((each) => ({
      ...each,
      ...QUEUED,
      detailFileId: null,
      written: 0,
    })),
    waitDeadline: null,
    release: null,
    split: null,
    counts: null,
    isUnchanged: false,
    claimId: null,
    result: null,
    unmatchedRows: null,
    queried: false,
    failingSince: null,
    retryAt: null,
    finishedAt: null,
    error: null,
    detailFileId: null,
    notify: [],
    ...request,
  };
}

/** Whoever is still waiting at the end gets nothing. */
function ended(delivery: DeliveryState, at: string, status: Outcome['status']): DeliveryState {
  const closed = <T extends Pick<Outcome, 'status'>>(each: T): T =>
    isPending(each) ? { ...each, status } : each;
  return {
    ...delivery,
    recipients: delivery.recipients.map(closed),
    destinations: delivery.destinations.map(closed),
    claimId: null,
    retryAt: null,
    finishedAt: at,
  };
}

function missed(delivery: DeliveryState, at: string, error: string): DeliveryState {
  return { ...ended(delivery, at, 'skipped'), status: 'missed', error, detailFileId: null };
}

export function evolveDelivery(
  delivery: DeliveryState | null,
  event: Recorded<DeliveryEvent>,
): DeliveryState | null {
  if (event.type === 'DeliveryRequested') {
    const { actor: requester, at: requestedAt, position: requestPosition } = event;
    return requested(event.data, { requester, requestedAt, requestPosition });
  }
  if (!delivery) return null;
  switch (event.type) {
    case 'DeliveryHeld': {
      const untroubled = { failingSince: null, retryAt: null, error: null, detailFileId: null };
      const waitDeadline = event.data.deadline;
      return { ...delivery, ...untroubled, status: 'waiting', claimId: null, waitDeadline };
    }
    case 'DeliveryReleased': {
      const { byHand, ...request } = event.data;
      const { requester, requestedAt, requestPosition, waitDeadline } = delivery;
      const release = { at: event.at, by: byHand ? event.actor.username : null };
      const renewed = requested(request, { requester, requestedAt, requestPosition });
      return { ...renewed, waitDeadline, release };
    }
    case 'DeliverySplit': {
      const { fileId, leftOut, counts } = event.data;
      return { ...delivery, split: { fileId, leftOut }, counts };
    }
    case 'DeliveryDestinationAttempted': {
      const { destinationId, status, error, detailFileId, written, refused } = event.data;
      const destinations = delivery.destinations.map((each) =>
        each.destinationId === destinationId
          ? { ...each, status, error, detailFileId, written, refused }
          : each,
      );
      return { ...delivery, destinations };
    }
    case 'DeliveryClaimed':
      return { ...delivery, status: 'running', claimId: event.data.claimId, retryAt: null };
    case 'DeliveryResultStored': {
      const { result, unmatchedRows } = event.data;
      return { ...delivery, result, unmatchedRows, queried: delivery.claimId !== null };
    }
    case 'DeliveryAttempted': {
      const marked = event.data.recipients.map((each) =>
        event.data.outbox && each.status === 'sent' ? { ...each, outbox: true } : each,
      );
      const outcomes = new Map(marked.map((each) => [each.address, each]));
      const recipients = delivery.recipients.map((each) => outcomes.get(each.address) ?? each);
      return { ...delivery, recipients };
    }
    case 'DeliveryRetryScheduled': {
      const { retryAt, error, detailFileId, counts = null } = event.data;
      // A time that is still to come was read from a clock that was ahead.
      const { failingSince: since } = delivery;
      const failure = {
        error,
        detailFileId,
        failingSince: since && since < event.at ? since : event.at,
      };
      return { ...delivery, ...failure, status: 'retrying', claimId: null, retryAt, counts };
    }
    case 'DeliveryFinished': {
      const {
        status,
        error,
        detailFileId,
        notify,
        counts = null,
        isUnchanged = false,
      } = event.data;
      const closed = ended(delivery, event.at, isUnchanged ? 'skipped' : 'failed');
      return { ...closed, status, error, detailFileId, notify, counts, isUnchanged };
    }
    case 'DeliveryNoticeClosed':
      return { ...delivery, notify: delivery.notify.filter((id) => id !== event.data.userId) };
    case 'DeliveryMissed':
      return missed(delivery, event.at, deliveryMessages.missed[event.data.cause]);
    case 'DeliveryVoided': {
      const { finishedAt, status } = delivery;
      const voided = { ...delivery, isVoid: true, notify: [] };
      if (finishedAt && status !== 'missed') return voided;
      return missed(voided, finishedAt ?? event.at, deliveryMessages.void);
    }
  }
}
