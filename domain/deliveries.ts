import { deliveryMessages, type MissCause, type Outcome } from '../contracts/deliveries.ts';
import type { DeliveryEvent, DeliveryRequest } from '../contracts/delivery-events.ts';
import { conflict } from '../contracts/errors.ts';
import type { StoredResult } from '../contracts/executions.ts';
import type { MailCounts } from '../contracts/splits.ts';
import type { Decider } from './decider.ts';
import { type Conclude, decideConclude } from './delivery-ending.ts';
import {
  type DeliveryState,
  type DestinationOutcome,
  evolveDelivery,
  isPending,
  mustWait,
} from './delivery-state.ts';
import { loggable } from './loggable.ts';
import { latestTry } from './retries.ts';

export interface Rows {
  result: StoredResult;
  unmatchedRows: number | null;
}

type WaitCommand =
  | { type: 'Hold'; deadline: string }
  | { type: 'Release'; request: DeliveryRequest; byHand: boolean }
  /** Its report was still paused at the deadline. */
  | { type: 'Lapse' };

export type DeliveryCommand =
  /** With `rows`, it sends those of an earlier delivery. */
  | { type: 'Request'; request: DeliveryRequest; missed?: MissCause; rows?: Rows }
  | WaitCommand
  /** Whoever holds the delivery's lease may take it from an earlier claim. */
  | { type: 'Claim'; claimId: string; at: string; fromBackup: boolean }
  | { type: 'StoreResult'; claimId: string; rows: Rows }
  | { type: 'ListRecipients'; claimId: string; fileId: string; counts: MailCounts; leftOut: number }
  /** Needs no claim: a mail that went out must be on record, whoever sent it. */
  | { type: 'RecordOutcomes'; outbox?: boolean; outcomes: Outcome[] }
  | { type: 'RecordDestination'; destinationId: string; outcome: DestinationOutcome }
  | Conclude
  | { type: 'Void' }
  | { type: 'CloseNotice'; userId: string; sent: boolean };

type About = Pick<DeliveryRequest, 'deliveryId' | 'reportId' | 'reportName'>;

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

function decideWait(command: WaitCommand, delivery: DeliveryState, about: About): DeliveryEvent[] {
  const isWaiting = delivery.status === 'waiting';
  if (command.type === 'Release' && command.byHand && !isWaiting)
    throw conflict('not_waiting', deliveryMessages.notWaiting);
  if (!mustWait(delivery)) return [];
  switch (command.type) {
    case 'Hold': {
      const { deadline } = command;
      if (isWaiting && delivery.waitDeadline === deadline) return [];
      return [{ type: 'DeliveryHeld', data: { ...about, deadline } }];
    }
    case 'Release':
      return [{ type: 'DeliveryReleased', data: { ...command.request, byHand: command.byHand } }];
    case 'Lapse':
      return [{ type: 'DeliveryMissed', data: { ...about, cause: 'changed' } }];
  }
}

function decide(command: DeliveryCommand, delivery: DeliveryState | null): DeliveryEvent[] {
  if (command.type === 'Request') return delivery ? [] : decideRequest(command);
  if (!delivery) return [];
  const { id: deliveryId, reportId, reportName } = delivery;
  const about = { deliveryId, reportId, reportName };
  switch (command.type) {
    case 'Hold':
    case 'Release':
    case 'Lapse':
      return decideWait(command, delivery, about);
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
    case 'ListRecipients': {
      const { claimId, fileId, counts, leftOut } = command;
      if (claimId !== delivery.claimId || delivery.split) return [];
      return [{ type: 'DeliverySplit', data: { ...about, fileId, counts, leftOut } }];
    }
    case 'RecordDestination': {
      const { destinationId, outcome } = command;
      const known = delivery.destinations.find((each) => each.destinationId === destinationId);
      const wentAnyway =
        delivery.isVoid && outcome.status === 'sent' && known?.status === 'skipped';
      if (!known || !(isPending(known) || wentAnyway)) return [];
      const error = outcome.error && loggable(outcome.error);
      const data = { ...about, destinationId, name: known.name, ...outcome, error };
      return [{ type: 'DeliveryDestinationAttempted', data }];
    }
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
      return command.claimId === delivery.claimId ? [decideConclude(command, delivery)] : [];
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
  evolve: evolveDelivery,
};
