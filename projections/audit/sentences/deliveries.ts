import { OUTBOX_PHRASES } from '../../../contracts/deliveries.ts';
import type {
  DeliveryEvent,
  DeliveryRequest,
  SplitMailEvent,
} from '../../../contracts/delivery-events.ts';
import { type MailCounts, pendingOf } from '../../../contracts/splits.ts';
import {
  counted,
  type Entry,
  listed,
  type NamedResource,
  type Sentences,
  settings,
} from './entry.ts';
import { given, told } from './runs.ts';

function mailed({ reportId, reportName }: DeliveryEvent['data']): NamedResource {
  return { resourceType: 'auto_mail', resourceId: reportId, resourceName: reportName };
}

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

function askedFor({
  recipients,
  fromData,
  destinations,
  parameters,
}: DeliveryRequest): Entry['changes'] {
  return settings({
    recipients: fromData ? 'From the data' : recipients,
    ...(destinations && { destinations: destinations.map(({ name }) => name) }),
    ...given(parameters),
  });
}

function countsOf(counts: MailCounts): Record<string, number> {
  const { mails, recipients, sent, outbox, failed } = counts;
  const notReached = failed + pendingOf(counts);
  return { mails, recipientCount: recipients, sent, ...(outbox > 0 && { outbox }), notReached };
}

export const deliverySentences: Sentences<DeliveryEvent['type'] | SplitMailEvent['type']> = {
  DeliveryRequested({ data }, who) {
    const openings = {
      schedule: 'The schedule called for',
      manual: `${who} asked to send`,
      resend: `${who} asked to resend`,
      test: `${who} asked for a test mail of`,
    };
    return {
      ...told(openings[data.trigger], mailed(data), ` for ${data.startDate} to ${data.endDate}`),
      changes: askedFor(data),
    };
  },

  DeliveryHeld: ({ data }) =>
    told('A delivery of', mailed(data), ` waits for its condition, until ${data.deadline} at most`),

  DeliveryReleased: ({ data }, who) => ({
    ...(data.byHand
      ? told(`${who} ended the wait of a delivery of`, mailed(data))
      : told('The wait of a delivery of', mailed(data), ' is over')),
    changes: askedFor(data),
  }),

  DeliverySplit({ data }) {
    const { mails, recipients } = data.counts;
    const found = `${counted(mails, 'mail')} to ${counted(recipients, 'recipient')}`;
    return told('A delivery of', mailed(data), ` has ${found} from the data`);
  },

  DeliveryDestinationAttempted({ data }) {
    const { status, name, error } = data;
    // This only notes how far a split report has come.
    if (status === 'queued') return undefined;
    const outcome = ` was ${ATTEMPTS[status]} the destination "${name}"${error ? `: ${error}` : ''}`;
    return {
      ...told('A delivery of', mailed(data), outcome),
      status: error === null ? 'success' : 'warning',
    };
  },

  SplitMailAttempted: null,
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
    if (data.isUnchanged)
      return told(
        'A delivery of',
        mailed(data),
        ' was skipped, because its result had not changed',
      );
    const [, status] = DELIVERY_ENDS[data.status];
    const unmatchedRows = data.unmatchedRows || null;
    // Everyone who may read the report sees the summary, so the count is among the changes.
    const unmatched = unmatchedRows ? '. Some of its rows matched no recipient' : '';
    const hasCaveat = data.outbox || unmatchedRows;
    return {
      ...told('A delivery of', mailed(data), ` ${endOf(data)}${unmatched}`),
      changes: settings({ unmatchedRows, ...(data.counts && countsOf(data.counts)) }),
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
};
