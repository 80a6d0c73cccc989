// What an attempt comes to: the end of its delivery, or another attempt.
import { deliveryMessages } from '../contracts/deliveries.ts';
import type { DeliveryEvent } from '../contracts/delivery-events.ts';
import { type MailCounts, pendingOf } from '../contracts/splits.ts';
import {
  caveatsOf,
  type DeliveryState,
  concernsOwner,
  isPending,
  reachedAny,
} from './delivery-state.ts';
import { LONGEST_WAIT_MS, nextTry } from './retries.ts';

/** What stopped an attempt short of the mail server. `error` is in our words, and quotes no data. */
export interface Trouble {
  error: string;
  detailFileId: string | null;
  temporary: boolean;
}

export interface Conclude {
  type: 'Conclude';
  claimId: string;
  at: string;
  trouble: Trouble | null;
  /** Who is told of a failure, or of rows that went to nobody: the report's owner, or the admins. */
  responsibleIds: string[];
  clockInDoubt?: boolean;
  /** Of its mails to recipients from the data. */
  counts?: MailCounts | null;
  /** Its result equals the last one sent. */
  isUnchanged?: boolean;
  /** Its report was deleted before its recipients were known. */
  isDropped?: boolean;
  /** How long a destination asked to be left alone. */
  retryAfterMs?: number;
}

type Ending = (DeliveryEvent & { type: 'DeliveryFinished' })['data']['status'];

interface Shortfall {
  /** Who and what lacks the report. */
  words: string;
  /** Some of them are still to be tried. */
  mayPass: boolean;
}

/** `null` if everyone who was not skipped has the report. */
export function shortfallOf(delivery: DeliveryState): Shortfall | null {
  const { recipients, destinations, counts, fromData, groupFault } = delivery;
  if (groupFault || (fromData && !counts)) return { words: deliveryMessages.fault, mayPass: true };
  const lacks = (each: Pick<(typeof recipients)[number], 'status'>): boolean =>
    isPending(each) || each.status === 'failed';
  const unreached = counts ? counts.failed + pendingOf(counts) : recipients.filter(lacks).length;
  const names = destinations.filter(lacks).map(({ name }) => name);
  const sentences = [
    ...(unreached > 0
      ? [deliveryMessages.unreached(unreached, counts?.recipients ?? recipients.length)]
      : []),
    ...(names.length > 0 ? [deliveryMessages.destinationsUnreached(names)] : []),
  ];
  if (sentences.length === 0) return null;
  const mayPass =
    [...recipients, ...destinations].some(isPending) || (counts !== null && pendingOf(counts) > 0);
  return { words: sentences.join('. '), mayPass };
}

function toNotify(delivery: DeliveryState, ending: Ending, responsibleIds: string[]): string[] {
  const { trigger, requester } = delivery;
  if (trigger === 'test') return [];
  const wentWell = (ending === 'sent' || ending === 'skipped') && !concernsOwner(delivery);
  if (wentWell) return trigger === 'manual' ? [requester.id] : [];
  return [...new Set(trigger === 'schedule' ? responsibleIds : [requester.id, ...responsibleIds])];
}

function retryTime(command: Conclude, { failingSince }: DeliveryState): string | null {
  const { at, clockInDoubt, retryAfterMs = 0 } = command;
  const usual = nextTry(failingSince && failingSince < at ? failingSince : at, at, clockInDoubt);
  const asked = new Date(Date.parse(at) + Math.min(retryAfterMs, LONGEST_WAIT_MS)).toISOString();
  return usual && (usual > asked ? usual : asked);
}

export function decideConclude(command: Conclude, before: DeliveryState): DeliveryEvent {
  const { trouble, responsibleIds, isUnchanged, counts = before.counts } = command;
  const delivery = { ...before, counts };
  const { id: deliveryId, reportId, reportName, trigger, unmatchedRows } = delivery;
  const about = { deliveryId, reportId, reportName, ...(counts && { counts }) };
  const detailFileId = trouble?.detailFileId ?? null;
  const finished = (status: Ending, error: string | null): DeliveryEvent => {
    const outcome = { status, error, detailFileId: error && detailFileId };
    const told = isUnchanged
      ? { isUnchanged, notify: [] }
      : { notify: toNotify(delivery, status, responsibleIds) };
    const caveats = { outbox: caveatsOf(delivery).outbox, unmatchedRows };
    return {
      type: 'DeliveryFinished',
      data: { ...about, ...outcome, ...caveats, ...told, trigger },
    };
  };
  if (isUnchanged || command.isDropped) return finished('skipped', null);
  const shortfall = shortfallOf(delivery);
  if (!shortfall) return finished(reachedAny(delivery) ? 'sent' : 'skipped', null);

  const error = trouble?.error ?? shortfall.words;
  const failure = reachedAny(delivery) ? 'partial' : 'failed';
  if (!shortfall.mayPass || trouble?.temporary === false) return finished(failure, error);
  const retryAt = retryTime(command, delivery);
  if (!retryAt) return finished(failure, deliveryMessages.gaveUp(error));
  return { type: 'DeliveryRetryScheduled', data: { ...about, retryAt, error, detailFileId } };
}
