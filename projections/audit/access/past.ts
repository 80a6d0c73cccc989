import { may } from '../../../contracts/access.ts';
import type { Recorded } from '../../../contracts/envelope.ts';
import { identityKey, type UserEvent } from '../../../contracts/users.ts';
import { type Account, evolveAccount } from '../../../domain/accounts.ts';
import type { Stored } from '../../engine/projection.ts';
import type { Fact, PastGrant, PastResource } from './facts.ts';
import { entryIn, type Timeline, type When } from './timeline.ts';

/** When an account, a resource or a grant (which has both ids) changed. */
export interface Moment extends When {
  userId?: string;
  resourceId?: string;
  /** Set when a grant runs out: the position of the event that gave it. */
  expiryOf?: string;
}

/** Every state that each account, resource and grant has had. It is only ever added to. */
export interface Past {
  accounts: Map<string, Timeline<Account>>;
  resources: Map<string, Timeline<PastResource>>;
  /** By user, then resource. */
  grants: Map<string, Map<string, Timeline<PastGrant>>>;
  /** By resource, the users who were ever granted it. */
  grantees: Map<string, Set<string>>;
  /** The users who were ever admins. */
  admins: Set<string>;
  uploads: Set<string>;
  /** By address, the users who ever had it and the reports that were ever sent to it. */
  owners: Map<string, Set<string>>;
  mailings: Map<string, Set<string>>;
  moments: Moment[];
  /** The time of the latest fact. */
  latest: string;
}

export function emptyPast(): Past {
  return {
    accounts: new Map(),
    resources: new Map(),
    grants: new Map(),
    grantees: new Map(),
    admins: new Set(),
    uploads: new Set(),
    owners: new Map(),
    mailings: new Map(),
    moments: [],
    latest: '',
  };
}

function addAccount(past: Past, when: When, event: UserEvent): Moment {
  const { userId } = event.data;
  const timeline = entryIn(past.accounts, userId, () => []);
  const recorded = { ...event, at: when.at } as Recorded<UserEvent>;
  const value = evolveAccount(timeline.at(-1)?.value ?? null, recorded);
  timeline.push({ ...when, value });
  if (value && may(value, 'seeEverything')) past.admins.add(userId);
  if (value) entryIn(past.owners, identityKey(value.email), () => new Set()).add(userId);
  return { ...when, userId };
}

function addResource(past: Past, when: When, fact: Fact & { about: 'resource' }): Moment {
  const { type, resourceId, fields } = fact;
  const timeline = entryIn(past.resources, resourceId, () => []);
  const blank = {
    type,
    id: resourceId,
    name: '',
    restricted: false,
    isActive: true,
    recipients: [],
  };
  timeline.push({ ...when, value: fields && { ...blank, ...timeline.at(-1)?.value, ...fields } });
  if (type === 'master_upload') past.uploads.add(resourceId);
  for (const address of fields?.recipients ?? []) {
    entryIn(past.mailings, identityKey(address), () => new Set()).add(resourceId);
  }
  return { ...when, resourceId };
}

function addGrant(past: Past, when: When, fact: Fact & { about: 'grant' }): Moment {
  const { userId, resourceId, grant } = fact;
  const ofUser = entryIn(past.grants, userId, () => new Map());
  const value = grant && { ...grant, grantedAt: when.at };
  entryIn(ofUser, resourceId, () => []).push({ ...when, value });
  entryIn(past.grantees, resourceId, () => new Set()).add(userId);
  if (grant?.expiresAt) {
    // A grant is dead from the instant of its expiry on, so that comes before any event of the instant.
    const expiry = { at: grant.expiresAt, position: '', expiryOf: when.position };
    past.moments.push({ ...expiry, userId, resourceId });
  }
  return { ...when, userId, resourceId };
}

/** Facts must come in the order of the log. Gives what this one changed. */
export function addFact(past: Past, fact: Stored<Fact>): Moment {
  const when = { at: fact.at, position: fact.position };
  const moment =
    fact.about === 'account'
      ? addAccount(past, when, fact.event)
      : fact.about === 'resource'
        ? addResource(past, when, fact)
        : addGrant(past, when, fact);
  past.moments.push(moment);
  if (when.at > past.latest) past.latest = when.at;
  return moment;
}
