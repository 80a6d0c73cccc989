import type { Reach } from '../../contracts/deliveries.ts';
import type { QueryCause, ResendPlan } from '../../contracts/resend.ts';

const NOTES: Partial<Record<Reach['state'], string>> = {
  sent: 'already has it',
  outbox: 'kept in the outbox',
  under_way: 'a resend is under way',
  no_rows: 'had no rows',
  unchanged: 'skipped, as nothing had changed',
  maybe_owed: 'may replace an address that did not get it',
};

const CAUSES: Record<QueryCause, string> = {
  not_stored: 'No rows are stored',
  empty: 'There was a recipient without rows',
  split: 'The split of the report has changed since',
  new_address: 'The stored rows were not split for every address chosen',
  unmatched: 'Some of the stored rows matched no recipient',
  query_changed: 'The query has changed since, and a new recipient does not get the old rows',
};

const DATA_CAUSES: Record<QueryCause, string> = {
  ...CAUSES,
  not_stored: 'No stored rows can be sent',
  empty: 'There were no rows',
  query_changed: 'The query has changed since',
};

export const SAME_ROWS = 'The same rows go out again.';

export function whyQueried(cause: QueryCause): string {
  return `${CAUSES[cause]}, so the report is run for these dates as it is today.`;
}

/** The same for recipients from the data. Without a cause, the sender has asked for it. */
export function whyDataQueried(cause: QueryCause | null): string {
  const run = 'report is run for these dates as it is today.';
  return cause ? `${DATA_CAUSES[cause]}, so the ${run}` : `The ${run}`;
}

function withNotes(name: string, state: Reach['state'], isNew: boolean): string {
  const note = [isNew && 'new on the report', NOTES[state]].filter(Boolean).join(', ');
  return note ? `${name} (${note})` : name;
}

interface Choice {
  id: string;
  name: string;
}

export function recipientChoices({ recipients }: ResendPlan): Choice[] {
  return recipients.map(({ address, state, isNew }) => ({
    id: address,
    name: withNotes(address, state, isNew),
  }));
}

export function destinationChoices({ destinations }: ResendPlan): Choice[] {
  return destinations.map(({ destinationId, name, state }) => ({
    id: destinationId,
    name: withNotes(name, state, state === 'new'),
  }));
}
