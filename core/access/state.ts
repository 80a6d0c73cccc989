import { Map, Set } from 'immutable';
import type { Recorded } from '../../contracts/envelope.ts';
import type { GrantEvent, ResourceType } from '../../contracts/grants.ts';
import { identityKey, type UserEvent } from '../../contracts/users.ts';
import { grantOf, type HeldGrant, resourceKey } from './grants.ts';
import { type Account, evolveAccount } from './users.ts';

/** Accounts and grants share one stream, so that every rule across them is settled by one append. */
export const ACCESS_STREAM = 'access';

export type AccessEvent = UserEvent | GrantEvent;

/** Persistent collections: a request keeps the state it read, and an event copies none of it. */
export interface AccessState {
  accounts: Map<string, Account>;
  /** User ids by `identityKey`. */
  usernames: Map<string, string>;
  emails: Map<string, string>;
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

export function withAccount(state: AccessState, account: Account): AccessState {
  const { id } = account;
  const isAdmin = account.isActive && account.role === 'admin';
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

export function evolveAccess(state: AccessState, event: Recorded<AccessEvent>): AccessState {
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
