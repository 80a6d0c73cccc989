import {
  type Caveats,
  deliveryMessages,
  type DeliveryStatus,
  type MissCause,
  outboxShareOf,
  type Outcome,
} from '../contracts/deliveries.ts';
import type { DeliveryEvent, DeliveryRequest } from '../contracts/delivery-events.ts';
import type { Actor, Recorded } from '../contracts/envelope.ts';
import type { StoredResult } from '../contracts/executions.ts';
import type { Decider } from './decider.ts';
import { loggable } from './loggable.ts';
import { latestTry, nextTry } from './retries.ts';

export interface RecipientState extends Outcome {
  /** Its status is `sent`, but there was no mail server, so the mail was kept in the outbox. */
  outbox?: boolean;
}

export interface DeliveryState extends Omit<DeliveryRequest, 'deliveryId' | 'recipients'> {
  id: string;
  requester: Actor;
  requestedAt: string;
  /** The position of its request in the log. It orders deliveries even if the clock was wrong. */
  requestPosition: string;
  /** It was requested while the clock was ahead, and does not count as its slot's. */
  isVoid: boolean;
  status: DeliveryStatus;
  recipients: RecipientState[];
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

export function isPending({ status }: Outcome): boolean {
  return status === 'queued' || status === 'retrying';
}

/** Who asked for it, unless a schedule did. */
export function askerOf({ trigger, requester }: DeliveryState): string | undefined {
  return trigger === 'schedule' ? undefined : requester.id;
}

/** Whether the fate of each recipient's mail tells who had rows, which only admins may know. */
export function tellsWhoHadRows({ burst, skipsEmpty }: DeliveryState): boolean {
  return burst && skipsEmpty;
}

/** A mail server has accepted its mail. */
export function hasMail({ status, outbox }: RecipientState): boolean {
  return status === 'sent' && !outbox;
}

export function caveatsOf({ recipients, unmatchedRows }: DeliveryState): Caveats {
  const sent = recipients.some(hasMail);
  const kept = recipients.some(({ outbox }) => outbox);
  return { outbox: outboxShareOf({ sent, kept }), hasUnmatchedRows: (unmatchedRows ?? 0) > 0 };
}

/** Whether its query found rows that go to nobody. The owner hears of those once. */
export function foundUnmatchedRows(delivery: DeliveryState): boolean {
  return delivery.queried && caveatsOf(delivery).hasUnmatchedRows;
}

/** When a mailer has something to do for it, or `null` if never again. */
export function dueAtOf(delivery: DeliveryState): string | null {
  if (!delivery.finishedAt) return delivery.retryAt ?? delivery.requestedAt;
  return delivery.notify.length > 0 ? delivery.finishedAt : null;
}

function requested(event: Recorded<DeliveryEvent & { type: 'DeliveryRequested' }>): DeliveryState {
  const { deliveryId: id, recipients, ...request } = event.data;
  return {
    id,
    requester: event.actor,
    requestedAt: event.at,
    requestPosition: event.position,
    isVoid: false,
    status: 'queued',
    recipients: recipients.map((address) => ({ address, status: 'queued', error: null })),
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
  const recipients = delivery.recipients.map((each) =>
    isPending(each) ? { ...each, status } : each,
  );
  return { ...delivery, recipients, claimId: null, retryAt: null, finishedAt: at };
}

function missed(delivery: DeliveryState, at: string, error: string): DeliveryState {
  return { ...ended(delivery, at, 'skipped'), status: 'missed', error, detailFileId: null };
}

function evolve(
  delivery: DeliveryState | null,
  event: Recorded<DeliveryEvent>,
): DeliveryState | null {
  if (event.type === 'DeliveryRequested') return requested(event);
  if (!delivery) return null;
  switch (event.type) {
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
      const { retryAt, error, detailFileId } = event.data;
      // A time that is still to come was read from a clock that was ahead.
      const { failingSince: since } = delivery;
      const failure = {
        error,
        detailFileId,
        failingSince: since && since < event.at ? since : event.at,
      };
      return { ...delivery, ...failure, status: 'retrying', claimId: null, retryAt };
    }
    case 'DeliveryFinished': {
      const { status, error, detailFileId, notify } = event.data;
      return { ...ended(delivery, event.at, 'failed'), status, error, detailFileId, notify };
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

export interface Rows {
  result: StoredResult;
  unmatchedRows: number | null;
}

/** What stopped an attempt short of the mail server. `error` is in our words, and quotes no data. */
export interface Trouble {
  error: string;
  detailFileId: string | null;
  temporary: boolean;
}

interface Conclude {
  type: 'Conclude';
  claimId: string;
  at: string;
  trouble: Trouble | null;
  /** Who is told of a failure, or of rows that went to nobody: the report's owner, or the admins. */
  responsibleIds: string[];
  clockInDoubt?: boolean;
}

export type DeliveryCommand =
  /** With `rows`, it sends those of an earlier delivery. */
  | { type: 'Request'; request: DeliveryRequest; missed?: MissCause; rows?: Rows }
  /** Whoever holds the delivery's lease may take it from an earlier claim. */
  | { type: 'Claim'; claimId: string; at: string; fromBackup: boolean }
  | { type: 'StoreResult'; claimId: string; rows: Rows }
  /** Needs no claim: a mail that went out must be on record, whoever sent it. */
  | { type: 'RecordOutcomes'; outbox?: boolean; outcomes: Outcome[] }
  | Conclude
  | { type: 'Void' }
  | { type: 'CloseNotice'; userId: string; sent: boolean };

type About = Pick<DeliveryRequest, 'deliveryId' | 'reportId' | 'reportName'>;
type Ending = (DeliveryEvent & { type: 'DeliveryFinished' })['data']['status'];

export function deliveryStream(id: string): string {
  return `delivery-${id}`;
}

function decideRequest({
  request,
  missed,
  rows,
}: DeliveryCommand & { type: 'Request' }): DeliveryEvent[] {
  const { deliveryId, reportId, reportName } = request;
  const about = { deliveryId, reportId, reportName };
  const events: DeliveryEvent[] = [{ type: 'DeliveryRequested', data: request }];
  if (rows) events.push({ type: 'DeliveryResultStored', data: { ...about, ...rows } });
  if (missed) events.push({ type: 'DeliveryMissed', data: { ...about, cause: missed } });
  return events;
}

function toNotify(delivery: DeliveryState, ending: Ending, responsibleIds: string[]): string[] {
  const { trigger, requester } = delivery;
  if (trigger === 'test') return [];
  const wentWell = (ending === 'sent' || ending === 'skipped') && !foundUnmatchedRows(delivery);
  if (wentWell) return trigger === 'manual' ? [requester.id] : [];
  return [...new Set(trigger === 'schedule' ? responsibleIds : [requester.id, ...responsibleIds])];
}

function decideConclude(command: Conclude, delivery: DeliveryState, about: About): DeliveryEvent {
  const { at, trouble, responsibleIds } = command;
  const { recipients, trigger, failingSince, unmatchedRows } = delivery;
  const unreached = recipients.filter((each) => isPending(each) || each.status === 'failed');
  const reachedAny = recipients.some(({ status }) => status === 'sent');
  const finished = (status: Ending, error: string | null): DeliveryEvent => {
    const outcome = { status, error, detailFileId: error && (trouble?.detailFileId ?? null) };
    const notify = toNotify(delivery, status, responsibleIds);
    const caveats = { outbox: caveatsOf(delivery).outbox, unmatchedRows };
    return {
      type: 'DeliveryFinished',
      data: { ...about, ...outcome, ...caveats, trigger, notify },
    };
  };
  if (unreached.length === 0) return finished(reachedAny ? 'sent' : 'skipped', null);

  const error = trouble?.error ?? deliveryMessages.unreached(unreached.length, recipients.length);
  const failure = reachedAny ? 'partial' : 'failed';
  if (!unreached.some(isPending) || trouble?.temporary === false) return finished(failure, error);
  const retryAt = nextTry(
    failingSince && failingSince < at ? failingSince : at,
    at,
    command.clockInDoubt,
  );
  if (!retryAt) return finished(failure, deliveryMessages.gaveUp(error));
  const detailFileId = trouble?.detailFileId ?? null;
  return { type: 'DeliveryRetryScheduled', data: { ...about, retryAt, error, detailFileId } };
}

function decide(command: DeliveryCommand, delivery: DeliveryState | null): DeliveryEvent[] {
  if (command.type === 'Request') return delivery ? [] : decideRequest(command);
  if (!delivery) return [];
  const { id: deliveryId, reportId, reportName } = delivery;
  const about = { deliveryId, reportId, reportName };
  switch (command.type) {
    case 'Claim': {
      const { claimId, at, fromBackup } = command;
      if (delivery.finishedAt || delivery.claimId === claimId) return [];
      if (fromBackup) return [{ type: 'DeliveryMissed', data: { ...about, cause: 'restore' } }];
      const { retryAt } = delivery;
      if (retryAt && at < retryAt && retryAt <= latestTry(at)) return [];
      return [{ type: 'DeliveryClaimed', data: { ...about, claimId } }];
    }
    case 'StoreResult':
      if (command.claimId !== delivery.claimId || delivery.result) return [];
      return [{ type: 'DeliveryResultStored', data: { ...about, ...command.rows } }];
    case 'RecordOutcomes': {
      const pending = new Set(delivery.recipients.filter(isPending).map((each) => each.address));
      // A mail may have been in the server's hands when its delivery was made void.
      const wentAnyway = ({ address, status }: Outcome): boolean =>
        delivery.isVoid &&
        status === 'sent' &&
        delivery.recipients.some((each) => each.address === address && each.status === 'skipped');
      const recipients = command.outcomes
        .filter((outcome) => pending.has(outcome.address) || wentAnyway(outcome))
        .map((outcome) => ({ ...outcome, error: outcome.error && loggable(outcome.error) }));
      if (recipients.length === 0) return [];
      return [
        { type: 'DeliveryAttempted', data: { ...about, recipients, outbox: command.outbox } },
      ];
    }
    case 'Conclude':
      return command.claimId === delivery.claimId ? [decideConclude(command, delivery, about)] : [];
    case 'Void': {
      const { scheduledFor, requestedAt, finishedAt, isVoid } = delivery;
      const data = { ...about, scheduledFor, requestedAt, wasUnderWay: !finishedAt };
      return isVoid ? [] : [{ type: 'DeliveryVoided', data }];
    }
    case 'CloseNotice': {
      const { userId, sent } = command;
      if (!delivery.notify.includes(userId)) return [];
      return [{ type: 'DeliveryNoticeClosed', data: { ...about, userId, sent } }];
    }
  }
}

export const deliveryDecider: Decider<DeliveryCommand, DeliveryState | null, DeliveryEvent> = {
  initial: null,
  decide,
  evolve,
};
