import { Map, Set } from 'immutable';
import { may, type Permission, type Terms } from '../contracts/access.ts';
import type { Actor, Recorded } from '../contracts/envelope.ts';
import { notFound } from '../contracts/errors.ts';
import type { GrantEvent, ResourceType } from '../contracts/grants.ts';
import { identityKey, type Profile, type UserEvent } from '../contracts/users.ts';
import type { Fold } from './decider.ts';

/** Accounts and grants share one stream, so that every rule across them is settled by one append. */
export const ACCESS_STREAM = 'access';

export type AccessEvent = UserEvent | GrantEvent;

export interface Account extends Profile {
  id: string;
  isActive: boolean;
  awaitsApproval: boolean;
  credentialId: string | null;
  passwordSetAt: string | null;
  /** The revision of the event that last ended its sign-ins. A token from before it is dead. */
  signInEpoch: number;
  createdAt: string;
  version: number;
}

export interface ResourceRef {
  resourceType: ResourceType;
  resourceId: string;
}

export interface HeldGrant extends Terms, ResourceRef {
  id: string;
  userId: string;
  /** As it was called when the grant was given. */
  resourceName: string;
  grantedAt: string;
  grantedBy: string;
  reason: string | null;
}

/** The collections are immutable, so a request can keep the state that it read while events arrive. */
export interface AccessState {
  accounts: Map<string, Account>;
  /** User ids by `identityKey`. */
  usernames: Map<string, string>;
  emails: Map<string, string>;
  /** The ids of the active accounts that may manage users. One must always remain. */
  activeAdmins: Set<string>;
  /** By user id, then by `resourceKey`. */
  grants: Map<string, Map<string, HeldGrant>>;
  grantsById: Map<string, HeldGrant>;
  /** The ids of the users with a grant, by `resourceKey`. */
  grantees: Map<string, Set<string>>;
  /** Counts deleted users too, so that no number is given twice. */
  usersEverCreated: number;
}

export const NO_ACCESS: AccessState = {
  accounts: Map(),
  usernames: Map(),
  emails: Map(),
  activeAdmins: Set(),
  grants: Map(),
  grantsById: Map(),
  grantees: Map(),
  usersEverCreated: 0,
};

export function actorOf({ id, username }: Account): Actor {
  return { id, username };
}

export function existingAccount(state: AccessState, userId: string): Account {
  const account = state.accounts.get(userId);
  if (!account) throw notFound('User');
  return account;
}

export function createdAccount(event: Recorded<UserEvent & { type: 'UserCreated' }>): Account {
  const { userId, via, ...fields } = event.data;
  return {
    ...fields,
    id: userId,
    awaitsApproval: via === 'registration' && !fields.isActive,
    passwordSetAt: fields.credentialId ? event.at : null,
    signInEpoch: event.revision,
    createdAt: event.at,
    version: 1,
  };
}

export function evolveAccount(account: Account | null, event: Recorded<UserEvent>): Account | null {
  if (event.type === 'UserCreated') return createdAccount(event);
  if (!account || event.type === 'UserDeleted') return null;
  const edited = { ...account, version: event.data.version };
  switch (event.type) {
    case 'UserUpdated':
      return { ...edited, ...event.data.after };
    case 'UserActivated':
      return { ...edited, isActive: true, awaitsApproval: false };
    case 'UserDeactivated':
      return { ...edited, isActive: false, signInEpoch: event.revision };
    case 'PasswordChanged':
      return {
        ...edited,
        credentialId: event.data.credentialId,
        passwordSetAt: event.at,
        signInEpoch: event.revision,
      };
  }
}

export function resourceKey({ resourceType, resourceId }: ResourceRef): string {
  return `${resourceType}/${resourceId}`;
}

export function grantOf(event: Recorded<GrantEvent & { type: 'AccessGranted' }>): HeldGrant {
  const { grantId, username: _username, replaces: _replaces, ...fields } = event.data;
  return { ...fields, id: grantId, grantedAt: event.at, grantedBy: event.actor.username };
}

export function withAccount(state: AccessState, account: Account): AccessState {
  const { id } = account;
  const isAdmin = account.isActive && may(account, 'manageUsers');
  return {
    ...state,
    accounts: state.accounts.set(id, account),
    usernames: state.usernames.set(identityKey(account.username), id),
    emails: state.emails.set(identityKey(account.email), id),
    activeAdmins: isAdmin ? state.activeAdmins.add(id) : state.activeAdmins,
  };
}

function withoutAccount(state: AccessState, account: Account): AccessState {
  return {
    ...state,
    accounts: state.accounts.delete(account.id),
    usernames: state.usernames.delete(identityKey(account.username)),
    emails: state.emails.delete(identityKey(account.email)),
    activeAdmins: state.activeAdmins.delete(account.id),
  };
}

export function grantsOf(state: AccessState, userId: string): Map<string, HeldGrant> {
  return state.grants.get(userId) ?? Map();
}

export function grantFor(
  state: AccessState,
  userId: string,
  type: ResourceType,
  id: string,
): HeldGrant | undefined {
  return state.grants.get(userId)?.get(resourceKey({ resourceType: type, resourceId: id }));
}

function withGrant(state: AccessState, grant: HeldGrant): AccessState {
  const key = resourceKey(grant);
  const held = grantsOf(state, grant.userId).set(key, grant);
  return {
    ...state,
    grants: state.grants.set(grant.userId, held),
    grantsById: state.grantsById.set(grant.id, grant),
    grantees: state.grantees.update(key, Set(), (users) => users.add(grant.userId)),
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

function evolve(state: AccessState, event: Recorded<AccessEvent>): AccessState {
  const { userId } = event.data;
  if (event.type === 'AccessGranted') return withGrant(state, grantOf(event));
  if (event.type === 'AccessRevoked') {
    const key = resourceKey(event.data);
    return {
      ...state,
      grants: state.grants.set(userId, grantsOf(state, userId).delete(key)),
      grantsById: state.grantsById.delete(event.data.grantId),
      grantees: state.grantees.update(key, Set(), (users) => users.delete(userId)),
    };
  }
  const before = state.accounts.get(userId) ?? null;
  const after = evolveAccount(before, event);
  const usersEverCreated = state.usersEverCreated + (event.type === 'UserCreated' ? 1 : 0);
  const others = { ...(before ? withoutAccount(state, before) : state), usersEverCreated };
  return after ? withAccount(others, after) : others;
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

/** `domain/users.ts` and `domain/grants.ts` both decide on this state. */
export const accessFold: Fold<AccessState, AccessEvent> = { initial: NO_ACCESS, evolve };
