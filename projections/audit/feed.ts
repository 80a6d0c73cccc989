import type { AdminActivity } from '../../contracts/administration.ts';
import type { AuditEvent } from '../../contracts/audit.ts';
import { ANONYMOUS, SYSTEM } from '../../contracts/envelope.ts';
import type { EventType, RecordedEvent } from '../../contracts/events.ts';
import type { Core } from '../../core/core.ts';
import type { Recall } from '../../core/seals/witnesses.ts';
import type { Projection } from '../engine/projection.ts';
import { folded } from '../../contracts/search.ts';
import type { ReadModels } from '../engine/read-models.ts';
import { accountSentences } from './sentences/accounts.ts';
import { activitySentences } from './sentences/activity.ts';
import { calendarSentences } from './sentences/calendars.ts';
import { definitionSentences } from './sentences/definitions.ts';
import { destinationSentences } from './sentences/destinations.ts';
import type { Entry, Sentences } from './sentences/entry.ts';
import { favouriteSentences } from './sentences/favourites.ts';
import { grantSentences } from './sentences/grants.ts';
import { organisationSentences } from './sentences/organisation.ts';
import { reviewSentences } from './sentences/reviews.ts';
import { deliverySentences } from './sentences/deliveries.ts';
import { runSentences } from './sentences/runs.ts';
import { systemSentences } from './sentences/system.ts';

const SENTENCES: Sentences<EventType> = {
  ...accountSentences,
  ...organisationSentences,
  ...grantSentences,
  ...reviewSentences,
  ...activitySentences,
  ...definitionSentences,
  ...calendarSentences,
  ...destinationSentences,
  ...runSentences,
  ...deliverySentences,
  ...systemSentences,
  ...favouriteSentences,
};

const NOT_PEOPLE = new Map([
  [SYSTEM.id, 'The system'],
  [ANONYMOUS.id, 'Someone not signed in'],
]);

export function entryOf(event: RecordedEvent): Entry | undefined {
  const sentence = SENTENCES[event.type] as ((event: RecordedEvent, who: string) => Entry) | null;
  return sentence?.(event, NOT_PEOPLE.get(event.actor.id) ?? event.actor.username);
}

/** The record's own id is the event's position, so that sorting by `at` is a total order. */
export interface FeedRecord extends Omit<AuditEvent, 'id'> {
  eventId: string;
  stream: string;
  revision: number;
  /** Set for the events that the recent-activity lists show. */
  activity: AdminActivity['type'] | null;
  status: AdminActivity['status'];
  affectsAccess: boolean;
  search: string;
}

function textsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsOf) : [];
}

/** A record for each event that says something to a person. Records never change. */
export const feed: Projection<FeedRecord> = {
  name: 'feed',
  version: 4,
  appendOnly: true,
  indexes: [
    ['at'],
    ['actorId', 'at'],
    ['userId', 'at'],
    ['groupId', 'at'],
    ['resourceId', 'at'],
    ['type', 'at'],
    ['activity', 'at'],
    ['affectsAccess', 'at'],
  ],
  changes(event) {
    const entry = entryOf(event);
    if (!entry) return [];
    const { summary, changes = [], reason, resource } = entry;
    const values = changes.flatMap(({ before, after }) => textsOf([before, after]));
    const record: FeedRecord = {
      eventId: event.id,
      stream: event.stream,
      revision: event.revision,
      type: event.type,
      at: event.at,
      actor: event.actor.username,
      actorId: event.actor.id,
      summary,
      changes,
      reason: reason || null,
      userId: entry.userId ?? null,
      groupId: entry.groupId ?? null,
      resourceType: resource?.resourceType ?? null,
      resourceId: resource?.resourceId ?? null,
      resourceName: resource?.resourceName ?? null,
      activity: entry.activity ?? null,
      status: entry.status ?? 'success',
      affectsAccess: entry.affectsAccess ?? false,
      search: folded(summary, event.actor.username, reason, ...values),
    };
    return [{ id: event.position, apply: () => record }];
  },
};

/** The server records how a run ended, but the person to name is whoever asked for it. */
export async function personBehind(
  { journal }: Pick<Core, 'journal'>,
  { actor, resourceId, stream }: FeedRecord,
): Promise<string> {
  const [first] = resourceId && stream ? await journal.read(stream, { limit: 1 }) : [];
  return first?.actor.username ?? actor;
}

/** More than the log gives in one batch, so that only a great loss is cut short. */
const MOST_RECALLED = 10_000;

/** The feed as a witness of what the log once held. It knows nothing until it is built. */
export function recallFrom(models: ReadModels): Recall {
  return async (after, until) => {
    if (!(await models.built())) return [];
    return models.find(feed, {
      where: [
        { op: 'gt', field: 'id', value: after },
        { op: 'lte', field: 'id', value: until },
      ],
      limit: MOST_RECALLED,
    });
  };
}
