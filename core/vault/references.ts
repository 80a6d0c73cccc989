import { START, type StoredEvent } from '../../adapters/event-log/port.ts';
import type { EventType, RecordedEvent } from '../../contracts/events.ts';
import { unwrap } from '../journal/envelope.ts';

/** Whose secret an event sets. `null` leaves them with none, and `undefined` changes nothing. */
type Change = [owner: string, id: string | null | undefined];

type Changes = {
  [Type in EventType]?: (data: Extract<RecordedEvent, { type: Type }>['data']) => Change;
};

/** Every event that gives a vault record an owner, or takes it away. Other records are erased. */
export const SECRET_CHANGES: Changes = {
  UserCreated: ({ userId, credentialId }) => [userId, credentialId],
  PasswordChanged: ({ userId, credentialId }) => [userId, credentialId],
  UserDeleted: ({ userId }) => [userId, null],
  DataSourceAdded: ({ dataSourceId, secretId }) => [dataSourceId, secretId],
  DataSourceUpdated: ({ dataSourceId, after }) => [dataSourceId, after.secretId],
  DataSourceRemoved: ({ dataSourceId }) => [dataSourceId, null],
  DestinationCreated: ({ destinationId, secretId }) => [destinationId, secretId],
  DestinationUpdated: ({ destinationId, after }) => [destinationId, after.secretId],
  DestinationDeleted: ({ destinationId }) => [destinationId, null],
};

/** What the events so far say of the vault's records. One that they never named is in neither set. */
export interface References {
  live: ReadonlySet<string>;
  /** A record is never given a second owner, so these stay dead whatever follows. */
  dead: ReadonlySet<string>;
  /** Takes the log's next events. */
  follow(events: Omit<StoredEvent, 'position'>[]): void;
}

export function trackReferences(): References {
  const owned = new Map<string, string | null>();
  const live = new Set<string>();
  const dead = new Set<string>();

  function apply([owner, id]: Change): void {
    const before = owned.get(owner);
    if (id === undefined || id === before) return;
    owned.set(owner, id);
    if (id) live.add(id);
    if (!before) return;
    live.delete(before);
    dead.add(before);
  }

  return {
    live,
    dead,
    follow(events) {
      for (const event of events) {
        const changeOf = SECRET_CHANGES[event.type as EventType];
        if (changeOf) apply(changeOf(unwrap({ ...event, position: START }).data as never));
      }
    },
  };
}
