import type { BatchEvent } from '../../../contracts/batches.ts';
import { type DeliveryEvent, OUTBOX_PHRASES } from '../../../contracts/deliveries.ts';
import { type ExecutionEvent, filesOf, type StoredResult } from '../../../contracts/executions.ts';
import {
  ALL,
  type ResolvedParameters,
  type ResolvedValue,
} from '../../../contracts/parameter-values.ts';
import {
  counted,
  type Entry,
  listed,
  named,
  type NamedResource,
  type Sentences,
  settings,
} from './entry.ts';

function instant({ reportId, reportName }: ExecutionEvent['data']): NamedResource {
  return { resourceType: 'instant_report', resourceId: reportId, resourceName: reportName };
}

function mailed({ reportId, reportName }: DeliveryEvent['data']): NamedResource {
  return { resourceType: 'auto_mail', resourceId: reportId, resourceName: reportName };
}

function upload({ uploadId, uploadName }: BatchEvent['data']): NamedResource {
  return { resourceType: 'master_upload', resourceId: uploadId, resourceName: uploadName };
}

function told(before: string, resource: NamedResource, after = ''): Entry {
  return { summary: `${before} ${named(resource)}${after}`, resource };
}

function given(parameters: ResolvedParameters): Record<string, ResolvedValue> {
  return Object.fromEntries(parameters.map(({ name, value }) => [`:${name}`, value ?? ALL]));
}

function rowsOf(result: StoredResult): string {
  const files = filesOf(result);
  const rows = counted(
    files.reduce((sum, { rowCount }) => sum + rowCount, 0),
    'row',
  );
  return files.length > 1 ? `${rows} in ${files.length} sections` : rows;
}

const RUN_FAILURES = {
  query: 'the database refused the query',
  limit: 'it went over a limit',
  unreachable: 'the database was unreachable',
  interrupted: 'it was interrupted',
  fault: 'the server had a fault',
};

const DELIVERY_ENDS = {
  sent: ['was sent', 'success'],
  partial: ['reached only some of its recipients', 'warning'],
  skipped: ['was skipped', 'warning'],
  failed: ['failed', 'error'],
} as const;

/** The first release did not record in this event whether the mail went out or to the outbox. */
const UNCERTAIN_ENDS = {
  sent: 'ended without a failure',
  partial: 'failed for some of its recipients',
};

function endOf({ status, outbox }: (DeliveryEvent & { type: 'DeliveryFinished' })['data']): string {
  if (outbox === null || status === 'skipped' || status === 'failed')
    return DELIVERY_ENDS[status][0];
  if (outbox === undefined) return UNCERTAIN_ENDS[status];
  if (status === 'sent') return OUTBOX_PHRASES[outbox];
  return `${UNCERTAIN_ENDS.partial}. For the others it ${OUTBOX_PHRASES[outbox]}`;
}

const ATTEMPTS = {
  sent: 'sent to',
  failed: 'not delivered to',
  retrying: 'put off for',
  queued: 'queued for',
  skipped: 'skipped for',
};

const MISSES = {
  downtime: 'the server was down',
  restore: 'a backup was restored',
  changed: 'the report was paused or rescheduled',
};

const BATCH_ENDS = {
  completed: ['completed', 'success'],
  completed_with_errors: ['completed with errors', 'warning'],
  rejected: ['was rejected', 'error'],
  failed: ['failed', 'error'],
} as const;

export const runSentences: Sentences<
  ExecutionEvent['type'] | DeliveryEvent['type'] | BatchEvent['type']
> = {
  ExecutionStarted({ data }, who) {
    const as = data.asUsername ? ` as ${data.asUsername}` : '';
    const dates = data.startDate ? ` for ${data.startDate} to ${data.endDate}` : '';
    return {
      ...told(`${who} ran`, instant(data), as + dates),
      changes: settings(given(data.parameters)),
      userId: data.asUserId,
    };
  },

  ExecutionCompleted: ({ data }) => ({
    ...told('A run of', instant(data), ` completed with ${rowsOf(data.result)}`),
    activity: 'report_run',
  }),

  ExecutionFailed: ({ data }) => ({
    ...told('A run of', instant(data), ` failed: ${RUN_FAILURES[data.cause]}`),
    activity: 'report_run',
    status: 'error',
  }),

  ExecutionCancelled: ({ data }, who) => ({
    ...told(`${who} cancelled a run of`, instant(data)),
    activity: 'report_run',
    status: 'warning',
  }),

  DeliveryRequested({ data }, who) {
    const openings = {
      schedule: 'The schedule called for',
      manual: `${who} asked to send`,
      resend: `${who} asked to resend`,
      test: `${who} asked for a test mail of`,
    };
    return {
      ...told(openings[data.trigger], mailed(data), ` for ${data.startDate} to ${data.endDate}`),
      changes: settings({ recipients: data.recipients, ...given(data.parameters) }),
    };
  },

  DeliveryClaimed: null,
  DeliveryResultStored: null,
  DeliveryNoticeClosed: null,

  DeliveryAttempted({ data }) {
    const verbs = data.outbox ? { ...ATTEMPTS, sent: 'kept in the outbox, unsent, for' } : ATTEMPTS;
    const outcomes = Object.entries(verbs).flatMap(([status, words]) => {
      const addresses = data.recipients.filter((each) => each.status === status);
      return addresses.length > 0
        ? `${words} ${addresses.map((each) => each.address).join(', ')}`
        : [];
    });
    const troubled = data.outbox || data.recipients.some(({ error }) => error !== null);
    return {
      ...told('A mail of', mailed(data), ` was ${listed(outcomes)}`),
      status: troubled ? 'warning' : 'success',
    };
  },

  DeliveryRetryScheduled: ({ data }) => ({
    ...told('A delivery of', mailed(data), ` will be tried again at ${data.retryAt}`),
    status: 'warning',
  }),

  DeliveryFinished({ data }) {
    const [, status] = DELIVERY_ENDS[data.status];
    const unmatchedRows = data.unmatchedRows || null;
    // Everyone who may read the report sees the summary, so the count is among the changes.
    const unmatched = unmatchedRows ? '. Some of its rows matched no recipient' : '';
    const hasCaveat = data.outbox || unmatchedRows;
    return {
      ...told('A delivery of', mailed(data), ` ${endOf(data)}${unmatched}`),
      changes: settings({ unmatchedRows }),
      activity: 'email_sent',
      status: status === 'success' && hasCaveat ? 'warning' : status,
    };
  },

  DeliveryMissed({ data }) {
    return {
      ...told('A delivery of', mailed(data), ` was missed because ${MISSES[data.cause]}`),
      activity: 'email_sent',
      status: 'warning',
    };
  },

  DeliveryVoided: ({ data }) => ({
    ...told(
      'A delivery of',
      mailed(data),
      ' is void, because the clock was ahead when it was made',
    ),
    changes: settings({ scheduledFor: data.scheduledFor }),
    status: 'warning',
  }),

  BatchStarted: ({ data }, who) => ({
    ...told(`${who} uploaded "${data.fileName}" through`, upload(data)),
    changes: settings({ tableName: data.tableName, mode: data.mode }),
  }),

  BatchFinished({ data }) {
    const [words, status] = BATCH_ENDS[data.status];
    const { inserted, updated, deleted, failed } = data.counts;
    const others = Object.entries({ updated, deleted, failed }).filter(([, count]) => count > 0);
    const counts = [
      `${counted(inserted, 'row')} inserted`,
      ...others.map(([what, count]) => `${count} ${what}`),
    ];
    return {
      ...told('A batch of', upload(data), ` ${words}: ${listed(counts)}`),
      activity: 'upload',
      status,
    };
  },

  BatchInterrupted: ({ data }) => ({
    ...told('A batch of', upload(data), ' was interrupted, and its outcome is unknown'),
    activity: 'upload',
    status: 'error',
  }),
};
