import { type DeliveryEvent, deliveryEvents } from '../../contracts/delivery-events.ts';
import type { Recorded } from '../../contracts/envelope.ts';
import type { Audience } from '../../contracts/rehearsals.ts';
import type { Period } from '../../contracts/schedule.ts';
import { folded } from '../../contracts/search.ts';
import { deliveryDecider } from '../../domain/deliveries.ts';
import {
  caveatsOf,
  type DeliveryState,
  dueAtOf,
  reachedAny,
  tellsWhoHadRows,
} from '../../domain/delivery-state.ts';
import { matching } from '../engine/conditions.ts';
import { evolving, isOneOf, type Projection } from '../engine/projection.ts';
import type { ReadModels } from '../engine/read-models.ts';

export interface DeliveryRecord extends DeliveryState {
  /** When a mailer has something to do for it. */
  dueAt: string | null;
  /** For how many recipients a mail server accepted it. The outbox is none. */
  sentCount: number;
  inOutbox: boolean;
  /** `onlyWhenChanged` compares a later result with its own. */
  isKnownToReaders: boolean;
  claimedAt: string | null;
  /** How long its query took. */
  durationMs: number | null;
  search: string;
}

function searchText(delivery: DeliveryState): string {
  const { reportName, requester, startDate, endDate, recipients, trigger } = delivery;
  // Whoever may read the report can search, and an admin's choice of recipients follows the rows.
  const isTelling = trigger === 'resend' && tellsWhoHadRows(delivery);
  const addresses = isTelling ? [] : recipients.map(({ address }) => address);
  return folded(reportName, requester.username, startDate, endDate, ...addresses);
}

/**
 * Its rows went out, or are on their way, or there were none. An item that runs low again after a
 * list without rows is news, even if the numbers are those of last time.
 */
function isKnownToReaders(delivery: DeliveryState): boolean {
  const { trigger, result, finishedAt, status, isUnchanged, isVoid } = delivery;
  if (!result || isUnchanged || isVoid || trigger === 'test' || trigger === 'resend') return false;
  return !finishedAt || status === 'skipped' || reachedAny(delivery);
}

type Figures = Pick<DeliveryRecord, 'sentCount' | 'claimedAt' | 'durationMs'>;

function figuresAfter(before: Figures | undefined, event: Recorded<DeliveryEvent>): Figures {
  const { sentCount = 0, claimedAt = null, durationMs = null } = before ?? {};
  const figures = { sentCount, claimedAt, durationMs };
  if (event.type === 'DeliveryClaimed') figures.claimedAt = event.at;
  if (event.type === 'DeliveryResultStored' && claimedAt)
    figures.durationMs = Math.max(0, Date.parse(event.at) - Date.parse(claimedAt));
  if (event.type === 'DeliveryAttempted' && !event.data.outbox)
    figures.sentCount += event.data.recipients.filter(({ status }) => status === 'sent').length;
  return figures;
}

export const deliveries: Projection<DeliveryRecord> = {
  name: 'deliveries',
  version: 4,
  indexes: [
    ['requestedAt'],
    ['reportId', 'requestedAt'],
    ['status', 'requestedAt'],
    ['dueAt'],
    ['resendOf'],
  ],
  changes(event) {
    if (event.type === 'SplitMailAttempted') {
      const { deliveryId: id, counts } = event.data;
      const inOutbox = counts.outbox > 0;
      return [
        {
          id,
          apply: (record) => record && { ...record, counts, sentCount: counts.sent, inOutbox },
        },
      ];
    }
    if (!isOneOf(deliveryEvents, event)) return [];
    return evolving(
      event.data.deliveryId,
      deliveryDecider,
      event,
      (delivery, before?: DeliveryRecord) => ({
        ...delivery,
        dueAt: dueAtOf(delivery),
        inOutbox: caveatsOf(delivery).outbox !== null,
        isKnownToReaders: isKnownToReaders(delivery),
        ...figuresAfter(before, event),
        search: before?.search ?? searchText(delivery),
      }),
    );
  },
};

/**
 * How many deliveries of a report people asked for and are not finished. Read models that are behind
 * count too few, so they never stand in the way of a mail.
 */
export async function countUnfinished(models: ReadModels, reportId: string): Promise<number> {
  const asked = matching({ reportId, trigger: ['manual', 'test', 'resend'] });
  if (!(await models.built())) return 0;
  return models.count(deliveries, [...asked, { op: 'gt', field: 'dueAt', value: '' }]);
}

export const UNFINISHED = ['queued', 'waiting', 'running', 'retrying'];
export const NO_TEST = { op: 'ne', field: 'trigger', value: 'test' } as const;

/** The report's latest delivery for these dates that will go out, or else that has. Run Now would repeat it. */
export async function deliveryFor(
  models: ReadModels,
  reportId: string,
  { startDate, endDate }: Period,
): Promise<Audience['repeats']> {
  if (!(await models.built())) return null;
  for (const status of [UNFINISHED, ['sent', 'partial']]) {
    const [latest] = await models.find(deliveries, {
      where: [...matching({ reportId, startDate, endDate, status, isVoid: false }), NO_TEST],
      sort: { field: 'requestedAt', direction: 'desc' },
      limit: 1,
    });
    if (latest) return { id: latest.id, status: latest.status, requestedAt: latest.requestedAt };
  }
  return null;
}
