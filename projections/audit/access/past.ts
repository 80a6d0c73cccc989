import { type Position, START } from '../../../adapters/event-log/port.ts';
import { may } from '../../../contracts/access.ts';
import type { Recorded } from '../../../contracts/envelope.ts';
import type { GroupDetails } from '../../../contracts/groups.ts';
import { identityKey, type UserEvent } from '../../../contracts/users.ts';
import { type Account, evolveAccount } from '../../../domain/accounts.ts';
import type { Stored } from '../../engine/projection.ts';
import type { Fact, PastGrant, PastResource } from './facts.ts';
import { countWhile, entryIn, inOrder, type Timeline, type When } from './timeline.ts';

/** When a fact came to hold, or when the grant that it gave ran out. */
export interface Moment extends When {
  fact: Stored<Fact>;
  isExpiry: boolean;
}

export interface PastGroup extends GroupDetails {
  id: string;
}

/** Ids by another id. It says what was ever so, and a timeline says when. */
type Index = Map<string, Set<string>>;

/** Every state that each thing has had. It is only added to, and grows with the events alone. */
export interface Past {
  accounts: Map<string, Timeline<Account>>;
  /** How many accounts there were. */
  headcount: Timeline<number>;
  resources: Map<string, Timeline<PastResource>>;
  groups: Map<string, Timeline<PastGroup>>;
  /** By user, then group. */
  memberships: Map<string, Map<string, Timeline<true>>>;
  folderNames: Map<string, Timeline<string>>;
  destinationNames: Map<string, Timeline<string>>;
  /** The folder that holds a report, an upload or another folder. */
  places: Map<string, Timeline<string>>;
  /** By holder, then target. */
  grants: Map<string, Map<string, Timeline<PastGrant>>>;

  /** By group, its users. By folder, the resources and the folders that lay directly in it. */
  members: Index;
  contents: Index;
  subfolders: Index;
  /** By target, the users and the groups who were granted it. */
  grantees: Index;
  grantedGroups: Index;
  /** By address, the users who had it and the reports that were sent to it. */
  owners: Index;
  mailings: Index;
  /** By group, the reports that were sent to it. */
  groupMailings: Index;
  admins: Set<string>;
  uploads: Set<string>;
  mailReports: Set<string>;
  ownRowsReports: Set<string>;
  /** The data sources that there were grants on. */
  sources: Set<string>;

  /** In the order of time, with the expiries that are still to come. */
  moments: Moment[];
  /** The time of the latest fact, and the position of the last. */
  latest: string;
  end: Position;
}

export function emptyPast(): Past {
  return {
    accounts: new Map(),
    headcount: [],
    resources: new Map(),
    groups: new Map(),
    memberships: new Map(),
    folderNames: new Map(),
    destinationNames: new Map(),
    places: new Map(),
    grants: new Map(),
    members: new Map(),
    contents: new Map(),
    subfolders: new Map(),
    grantees: new Map(),
    grantedGroups: new Map(),
    owners: new Map(),
    mailings: new Map(),
    groupMailings: new Map(),
    admins: new Set(),
    uploads: new Set(),
    mailReports: new Set(),
    ownRowsReports: new Set(),
    sources: new Set(),
    moments: [],
    latest: '',
    end: START,
  };
}

type About<Subject extends Fact['about']> = Stored<Fact> & { about: Subject };

function addStep<T>(
  timelines: Map<string, Timeline<T>>,
  id: string,
  { at, position }: When,
  value: T | null,
): void {
  entryIn(timelines, id, () => []).push({ at, position, value });
}

function lastOf<T>(timelines: Map<string, Timeline<T>>, id: string): T | null {
  return timelines.get(id)?.at(-1)?.value ?? null;
}

function addTo(index: Index, key: string, id: string): void {
  entryIn(index, key, () => new Set()).add(id);
}

function addAccount(past: Past, fact: About<'account'>): void {
  const { userId } = fact.event.data;
  const recorded = { ...fact.event, at: fact.at } as Recorded<UserEvent>;
  const before = lastOf(past.accounts, userId);
  const account = evolveAccount(before, recorded);
  if (!before !== !account) {
    const value = (past.headcount.at(-1)?.value ?? 0) + (account ? 1 : -1);
    past.headcount.push({ at: fact.at, position: fact.position, value });
  }
  addStep(past.accounts, userId, fact, account);
  if (account && may(account, 'seeEverything')) past.admins.add(userId);
  if (account) addTo(past.owners, identityKey(account.email), userId);
}

const BLANK_RESOURCE = {
  name: '',
  isActive: true,
  recipients: [],
  mailGroupIds: [],
  isFromData: false,
  destinationIds: [],
  limitedBy: [],
} satisfies Partial<PastResource>;

function addResource(past: Past, fact: About<'resource'>): void {
  const { type, resourceId: id, fields } = fact;
  const blank = { type, id, ...BLANK_RESOURCE };
  const resource = fields && { ...blank, ...lastOf(past.resources, id), ...fields };
  addStep(past.resources, id, fact, resource);
  if (type === 'master_upload') past.uploads.add(id);
  if (type === 'auto_mail') past.mailReports.add(id);
  if (fields?.limitedBy?.length) past.ownRowsReports.add(id);
  for (const address of fields?.recipients ?? []) addTo(past.mailings, identityKey(address), id);
  for (const groupId of fields?.mailGroupIds ?? []) addTo(past.groupMailings, groupId, id);
}

function addGroup(past: Past, fact: About<'group'>): void {
  const { groupId: id, fields } = fact;
  const group = fields && { id, name: '', attributes: {}, ...lastOf(past.groups, id), ...fields };
  addStep(past.groups, id, fact, group);
}

function addMember(past: Past, fact: About<'member'>): void {
  const { groupId, userId, isMember } = fact;
  const ofUser = entryIn(past.memberships, userId, () => new Map());
  addStep(ofUser, groupId, fact, isMember || null);
  addTo(past.members, groupId, userId);
}

function addPlace(past: Past, when: When, id: string, parentId: string | null): void {
  addStep(past.places, id, when, parentId);
  if (parentId) addTo(past.folderNames.has(id) ? past.subfolders : past.contents, parentId, id);
}

function addFolder(past: Past, fact: About<'folder'>): void {
  const { folderId, name, parentId } = fact;
  addStep(past.folderNames, folderId, fact, name);
  if (parentId) addPlace(past, fact, folderId, parentId);
}

function addMoment({ moments }: Past, moment: Moment): void {
  const earlier = countWhile(moments, (each) => inOrder(each, moment) <= 0);
  moments.splice(earlier, 0, moment);
}

function addGrant(past: Past, fact: About<'grant'>): void {
  const { holderId, type, targetId, grant } = fact;
  const ofHolder = entryIn(past.grants, holderId, () => new Map());
  addStep(ofHolder, targetId, fact, grant && { ...grant, grantedAt: fact.at });
  addTo(past.groups.has(holderId) ? past.grantedGroups : past.grantees, targetId, holderId);
  if (type === 'data_source') past.sources.add(targetId);
  // A grant is dead from the instant of its expiry on, so that comes before any event of the instant.
  if (grant?.expiresAt)
    addMoment(past, { at: grant.expiresAt, position: START, fact, isExpiry: true });
}

function addState(past: Past, fact: Stored<Fact>): void {
  switch (fact.about) {
    case 'account':
      return addAccount(past, fact);
    case 'resource':
      return addResource(past, fact);
    case 'group':
      return addGroup(past, fact);
    case 'member':
      return addMember(past, fact);
    case 'folder':
      return addFolder(past, fact);
    case 'destination':
      return addStep(past.destinationNames, fact.destinationId, fact, fact.name);
    case 'place':
      return addPlace(past, fact, fact.itemId, fact.parentId);
    case 'grant':
      return addGrant(past, fact);
  }
}

/** Facts must come in the order of the log. */
export function addFact(past: Past, fact: Stored<Fact>): void {
  const { at, position } = fact;
  addState(past, fact);
  addMoment(past, { at, position, fact, isExpiry: false });
  if (at > past.latest) past.latest = at;
  past.end = position;
}
