import { Map, Set } from 'immutable';
import { may, type Permission } from '../contracts/access.ts';
import type { Lookups } from '../contracts/access-rule.ts';
import { domainOf } from '../contracts/addresses.ts';
import { type Attributes, mergedAttributes } from '../contracts/attributes.ts';
import type { Recorded } from '../contracts/envelope.ts';
import { notFound } from '../contracts/errors.ts';
import type { FolderEvent } from '../contracts/folders.ts';
import type { GrantEvent, Target, TargetType, Terms } from '../contracts/grants.ts';
import type { GroupEvent } from '../contracts/groups.ts';
import { identityKey, type UserEvent } from '../contracts/users.ts';
import { type Account, evolveAccount } from './accounts.ts';
import type { Fold } from './decider.ts';
import {
  evolveFolders,
  evolveGroups,
  folderOf,
  groupsOf,
  NO_ORGANISATION,
  type Organisation,
  withoutMember,
} from './organisation.ts';

/**
 * Accounts, groups, folders and grants share one stream, so that every rule across them is settled
 * by one append, and one read tells all that a person may do.
 */
export const ACCESS_STREAM = 'access';

export type AccessEvent = UserEvent | GroupEvent | FolderEvent | GrantEvent;

export interface HeldGrant extends Terms, Target {
  id: string;
  /** One of these two is set, and `holderId` repeats it. */
  userId: string | null;
  groupId: string | null;
  holderId: string;
  /** As they were called when the grant was given. */
  holderName: string;
  resourceName: string;
  grantedAt: string;
  grantedBy: string;
  reason: string | null;
}

/** The collections are immutable, so a request can keep the state that it read while events arrive. */
export interface AccessState extends Organisation {
  accounts: Map<string, Account>;
  /** User ids by `identityKey`. */
  usernames: Map<string, string>;
  emails: Map<string, string>;
  /** The ids of the active accounts that may manage users. One must always remain. */
  activeAdmins: Set<string>;
  /** The ids of those to whom a grant makes no difference: admins, and the inactive. */
  beyondGrants: Set<string>;
  /** By holder id, then by `resourceKey`. */
  grants: Map<string, Map<string, HeldGrant>>;
  grantsById: Map<string, HeldGrant>;
  /** The ids of the holders of a grant, by `resourceKey`. */
  grantees: Map<string, Set<string>>;
  /** Counts deleted users too, so that no number is given twice. */
  usersEverCreated: number;
}

export const NO_ACCESS: AccessState = {
  ...NO_ORGANISATION,
  accounts: Map(),
  usernames: Map(),
  emails: Map(),
  activeAdmins: Set(),
  beyondGrants: Set(),
  grants: Map(),
  grantsById: Map(),
  grantees: Map(),
  usersEverCreated: 0,
};

export function existingAccount(state: AccessState, userId: string): Account {
  const account = state.accounts.get(userId);
  if (!account) throw notFound('User');
  return account;
}

export function resourceKey({ resourceType, resourceId }: Target): string {
  return `${resourceType}/${resourceId}`;
}

export function holderIdOf({ userId, groupId }: GrantEvent['data']): string {
  return userId ?? groupId ?? '';
}

export function grantOf(event: Recorded<GrantEvent & { type: 'AccessGranted' }>): HeldGrant {
  const { grantId, username, groupName, replaces: _replaces, ...fields } = event.data;
  return {
    ...fields,
    id: grantId,
    holderId: holderIdOf(event.data),
    holderName: username ?? groupName ?? '',
    grantedAt: event.at,
    grantedBy: event.actor.username,
  };
}

export function withAccount(state: AccessState, account: Account): AccessState {
  const { id } = account;
  const isAdmin = account.isActive && may(account, 'manageUsers');
  const needsGrants = account.isActive && !may(account, 'seeEverything');
  return {
    ...state,
    accounts: state.accounts.set(id, account),
    usernames: state.usernames.set(identityKey(account.username), id),
    emails: state.emails.set(identityKey(account.email), id),
    activeAdmins: isAdmin ? state.activeAdmins.add(id) : state.activeAdmins,
    beyondGrants: needsGrants ? state.beyondGrants : state.beyondGrants.add(id),
  };
}

function withoutAccount(state: AccessState, account: Account): AccessState {
  return {
    ...state,
    accounts: state.accounts.delete(account.id),
    usernames: state.usernames.delete(identityKey(account.username)),
    emails: state.emails.delete(identityKey(account.email)),
    activeAdmins: state.activeAdmins.delete(account.id),
    beyondGrants: state.beyondGrants.delete(account.id),
  };
}

/** Those of a user or a group, by `resourceKey`. A user's do not include their groups'. */
export function grantsOf(state: AccessState, holderId: string): Map<string, HeldGrant> {
  return state.grants.get(holderId) ?? Map();
}

export function grantFor(
  state: AccessState,
  holderId: string,
  type: TargetType,
  id: string,
): HeldGrant | undefined {
  return state.grants.get(holderId)?.get(resourceKey({ resourceType: type, resourceId: id }));
}

/** A user's own and those of their groups. */
export function grantsHeldBy(state: AccessState, userId: string): HeldGrant[] {
  const holderIds = [userId, ...(state.memberships.get(userId) ?? [])];
  return holderIds.flatMap((id) => [...grantsOf(state, id).values()]);
}

/** Those on the target itself, and not on the folders above it. */
export function grantsOn(state: AccessState, target: Target): HeldGrant[] {
  const key = resourceKey(target);
  return [...(state.grantees.get(key) ?? [])].flatMap((id) => grantsOf(state, id).get(key) ?? []);
}

/** What the access rule asks of the present. */
export function lookupsIn(state: AccessState): Lookups<HeldGrant> {
  return {
    groupsOf: (userId) => state.memberships.get(userId) ?? [],
    folderOf: (id) => folderOf(state, id),
    grantOf: (holderId, type, id) => grantFor(state, holderId, type, id),
  };
}

/** A person's own values together with their groups'. */
export function attributesOf(state: AccessState, account: Account): Attributes {
  const holders = [account, ...groupsOf(state, account.id)];
  return mergedAttributes(holders.map(({ attributes }) => attributes));
}

/** Those of active users' addresses that an admin set. By registering, nobody makes a domain ours. */
export function ownDomains({ accounts }: AccessState): ReadonlySet<string> {
  const vouched = accounts
    .valueSeq()
    .filter((each) => each.isActive && each.emailProof === 'admin');
  return new globalThis.Set(vouched.map(({ email }) => domainOf(email)));
}

function withGrant(state: AccessState, grant: HeldGrant): AccessState {
  const { holderId } = grant;
  const key = resourceKey(grant);
  return {
    ...state,
    grants: state.grants.set(holderId, grantsOf(state, holderId).set(key, grant)),
    grantsById: state.grantsById.set(grant.id, grant),
    grantees: state.grantees.update(key, Set(), (holders) => holders.add(holderId)),
  };
}

function withoutGrant(state: AccessState, revoked: GrantEvent['data']): AccessState {
  const holderId = holderIdOf(revoked);
  const key = resourceKey(revoked);
  return {
    ...state,
    grants: state.grants.set(holderId, grantsOf(state, holderId).delete(key)),
    grantsById: state.grantsById.delete(revoked.grantId),
    grantees: state.grantees.update(key, Set(), (holders) => holders.delete(holderId)),
  };
}

/** For many at once, as at a start: the large maps are filled in place, and not copied for each. */
export function withGrants(state: AccessState, grants: HeldGrant[]): AccessState {
  const maps = {
    grants: state.grants.asMutable(),
    grantsById: state.grantsById.asMutable(),
    grantees: state.grantees.asMutable(),
  };
  const filled = grants.reduce(withGrant, { ...state, ...maps });
  for (const map of Object.values(maps)) map.asImmutable();
  return filled;
}

function evolveAccounts(state: AccessState, event: Recorded<UserEvent>): AccessState {
  const { userId } = event.data;
  const before = state.accounts.get(userId) ?? null;
  const after = evolveAccount(before, event);
  const usersEverCreated = state.usersEverCreated + (event.type === 'UserCreated' ? 1 : 0);
  const others = { ...(before ? withoutAccount(state, before) : state), usersEverCreated };
  return after ? withAccount(others, after) : { ...others, ...withoutMember(others, userId) };
}

function evolve(state: AccessState, event: Recorded<AccessEvent>): AccessState {
  switch (event.type) {
    case 'AccessGranted':
      return withGrant(state, grantOf(event));
    case 'AccessRevoked':
      return withoutGrant(state, event.data);
    case 'GroupCreated':
    case 'GroupUpdated':
    case 'GroupJoined':
    case 'GroupLeft':
    case 'GroupDeleted':
      return { ...state, ...evolveGroups(state, event) };
    case 'FolderCreated':
    case 'FolderRenamed':
    case 'FolderDeleted':
    case 'ItemMoved':
    case 'ItemForgotten':
      return { ...state, ...evolveFolders(state, event) };
    default:
      return evolveAccounts(state, event);
  }
}

export function accountBy(
  state: AccessState,
  index: 'usernames' | 'emails',
  text: string,
): Account | undefined {
  const id = state[index].get(identityKey(text));
  return id === undefined ? undefined : state.accounts.get(id);
}

/** Whether this account is active and has the permission, as the stream stands now. */
export function stillMay(state: AccessState, userId: string, permission: Permission): boolean {
  const account = state.accounts.get(userId);
  return account !== undefined && account.isActive && may(account, permission);
}

/** The deciders of users, groups, folders and grants all decide on this state. */
export const accessFold: Fold<AccessState, AccessEvent> = { initial: NO_ACCESS, evolve };
