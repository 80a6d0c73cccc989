import type { Condition } from '../../adapters/read-store/port.ts';
import type { Evidence } from '../../contracts/audit.ts';
import { outboxShareOf } from '../../contracts/deliveries.ts';
import type { RecordedEvent } from '../../contracts/events.ts';
import { filesOf, type StoredResult } from '../../contracts/executions.ts';
import { valuesByName } from '../../contracts/parameter-values.ts';
import { folded } from '../../contracts/search.ts';
import type { Change, Projection } from '../engine/projection.ts';

export interface EvidenceRecord extends Evidence {
  /** The position of its first event. */
  begun: string;
  /** Of a delivery: a mail server has accepted one of its mails. */
  anySent?: boolean;
  /** Of a result with several sections: the hashes of those after the first. */
  furtherHashes?: string[];
  search: string;
}

type Opening<Type> = Extract<RecordedEvent, { type: Type }>;
type Result = 'rowCount' | 'failedRows' | 'outbox' | 'unmatchedRows' | 'sections';
type SeenAs = Pick<Evidence, 'asUserId' | 'asUsername'>;
type Outcome = Partial<
  Pick<EvidenceRecord, 'status' | 'version' | 'parameters' | 'sha256' | 'furtherHashes' | Result>
>;

function begun(
  { at, actor, position }: RecordedEvent,
  fields: Omit<Evidence, 'at' | 'actor' | 'actorId' | keyof SeenAs | Result> & Partial<SeenAs>,
): Change<EvidenceRecord>[] {
  const { id, resourceName, parameters, sha256, asUsername } = fields;
  const values = Object.values(parameters).flat();
  const record = {
    at,
    actor: actor.username,
    actorId: actor.id,
    asUserId: null,
    asUsername: null,
    rowCount: null,
    failedRows: null,
    outbox: null,
    unmatchedRows: null,
    sections: [],
    begun: position,
    search: folded(resourceName, actor.username, asUsername, ...values, sha256),
    ...fields,
  };
  return [{ id, apply: () => record }];
}

function runBegun(
  event: Opening<'ExecutionStarted' | 'DeliveryRequested'>,
  fields: Pick<Evidence, 'id' | 'kind' | 'resourceType' | 'status'> & Partial<SeenAs>,
): Change<EvidenceRecord>[] {
  const { reportId, reportName, reportVersion, startDate, endDate, parameters } = event.data;
  return begun(event, {
    resourceId: reportId,
    resourceName: reportName,
    version: reportVersion,
    startDate,
    endDate,
    parameters: valuesByName(parameters),
    sha256: null,
    ...fields,
  });
}

function batchBegun(event: Opening<'BatchStarted'>): Change<EvidenceRecord>[] {
  const { batchId, uploadId, uploadName, uploadVersion, fileName, tableName, mode } = event.data;
  return begun(event, {
    id: batchId,
    kind: 'batch',
    resourceType: 'master_upload',
    resourceId: uploadId,
    resourceName: uploadName,
    version: uploadVersion,
    startDate: null,
    endDate: null,
    parameters: { fileName, tableName, mode },
    status: 'running',
    sha256: event.data.sha256,
  });
}

function reached(id: string, outcome: Outcome): Change<EvidenceRecord>[] {
  const words = (outcome.sections ?? []).flatMap(({ title, sha256 }) => [title, sha256]);
  const apply = (record: EvidenceRecord | undefined): EvidenceRecord | undefined =>
    record && { ...record, ...outcome, search: folded(record.search, ...words) };
  return [{ id, apply }];
}

function attempted({ data }: Opening<'DeliveryAttempted'>): Change<EvidenceRecord>[] {
  if (!data.recipients.some(({ status }) => status === 'sent')) return [];
  const apply = (record: EvidenceRecord | undefined): EvidenceRecord | undefined => {
    if (!record) return undefined;
    const sent = record.anySent || !data.outbox;
    const kept = data.outbox || record.outbox !== null;
    return { ...record, anySent: sent, outbox: outboxShareOf({ sent, kept }) };
  };
  return [{ id: data.deliveryId, apply }];
}

function stored({ result, reportName }: { result: StoredResult; reportName: string }): Outcome {
  return {
    rowCount: result.rowCount,
    sha256: result.sha256,
    sections: filesOf(result).map(({ title = reportName, rowCount, sha256 }) => ({
      title,
      rowCount,
      sha256,
    })),
    ...(result.further && { furtherHashes: result.further.map(({ sha256 }) => sha256) }),
  };
}

/** The record has one of these hashes, for its file or for any of its sections. */
export function withHash(values: string[] | undefined): Condition[] {
  if (!values) return [];
  const asFirst: Condition = { op: 'in', field: 'sha256', values };
  const asFurther = values
    .filter((value) => /^[0-9a-f]{64}$/.test(value))
    .map((value): Condition => ({ op: 'has', field: 'furtherHashes', value }));
  return [
    // Spares the many records with one section a comparison for each value.
    { op: 'any', of: [asFirst, { op: 'ne', field: 'furtherHashes', value: null }] },
    { op: 'any', of: [asFirst, ...asFurther] },
  ];
}

/** What each run, delivery and batch was, without any of its data. */
export const evidence: Projection<EvidenceRecord> = {
  name: 'evidence',
  version: 4,
  indexes: [['at'], ['resourceId', 'at'], ['actorId', 'at'], ['kind', 'at']],
  changes(event) {
    const { type, data } = event;
    switch (type) {
      case 'ExecutionStarted':
        return runBegun(event, {
          id: data.executionId,
          kind: 'execution',
          resourceType: 'instant_report',
          status: 'running',
          asUserId: data.asUserId ?? null,
          asUsername: data.asUsername ?? null,
        });
      case 'ExecutionCompleted':
        return reached(data.executionId, { status: 'completed', ...stored(data) });
      case 'ExecutionFailed':
        return reached(data.executionId, { status: 'failed' });
      case 'ExecutionCancelled':
        return reached(data.executionId, { status: 'cancelled' });
      case 'DeliveryRequested':
        return runBegun(event, {
          id: data.deliveryId,
          kind: 'delivery',
          resourceType: 'auto_mail',
          status: 'queued',
        });
      case 'DeliveryHeld':
        return reached(data.deliveryId, { status: 'waiting' });
      case 'DeliveryReleased': {
        const { reportVersion: version, parameters } = data;
        return reached(data.deliveryId, {
          status: 'queued',
          version,
          parameters: valuesByName(parameters),
        });
      }
      case 'DeliveryClaimed':
        return reached(data.deliveryId, { status: 'running' });
      case 'DeliveryResultStored':
        return reached(data.deliveryId, {
          ...stored(data),
          unmatchedRows: data.unmatchedRows,
        });
      case 'DeliveryAttempted':
        return attempted(event);
      case 'DeliveryRetryScheduled':
        return reached(data.deliveryId, { status: 'retrying' });
      case 'DeliveryFinished':
        return reached(data.deliveryId, {
          status: data.status,
          ...(data.counts && { outbox: data.outbox }),
        });
      case 'DeliveryMissed':
        return reached(data.deliveryId, { status: 'missed' });
      case 'DeliveryVoided':
        return data.wasUnderWay ? reached(data.deliveryId, { status: 'missed' }) : [];
      case 'BatchStarted':
        return batchBegun(event);
      case 'BatchFinished': {
        const { total: rowCount, failed: failedRows } = data.counts;
        return reached(data.batchId, { status: data.status, rowCount, failedRows });
      }
      case 'BatchInterrupted':
        return reached(data.batchId, { status: 'interrupted' });
      default:
        return [];
    }
  },
};
