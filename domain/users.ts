import { may } from '../contracts/access.ts';
import { conflict, forbidden, invalid } from '../contracts/errors.ts';
import { identityKey, type Profile, userIdOf, userMessages } from '../contracts/users.ts';
import {
  type AccessEvent,
  accessFold,
  type AccessState,
  existingAccount,
  stillMay,
} from './access.ts';
import { checkVersion, type Decider, difference } from './decider.ts';
import { decideForgetHolder } from './grants.ts';

export interface CreateUser {
  type: 'CreateUser';
  profile: Profile;
  isActive: boolean;
  credentialId: string | null;
  via: 'admin' | 'registration' | 'setup';
}

export interface UpdateUser {
  type: 'UpdateUser';
  userId: string;
  profile?: Partial<Profile>;
  isActive?: boolean;
  password?: { credentialId: string; via: 'admin' | 'self' | 'reset' };
  /** Of the sign-in or link that asks. One that ended while its password was hashed is refused. */
  signInEpoch?: number;
  version?: number;
  reason?: string;
}

export interface DeleteUser {
  type: 'DeleteUser';
  userId: string;
  byUserId: string;
  reason?: string;
}

export type UserCommand = (CreateUser | UpdateUser | DeleteUser) & {
  /** The admin who asks. One who was demoted while the request was under way is refused. */
  asAdmin?: string;
};

function checkUnique(
  state: AccessState,
  { username, email }: Partial<Profile>,
  userId: string,
): void {
  if (username && state.usernames.get(identityKey(username), userId) !== userId) {
    throw conflict('duplicate', userMessages.usernameTaken, 'username');
  }
  if (email && state.emails.get(identityKey(email), userId) !== userId) {
    throw conflict('duplicate', userMessages.emailTaken, 'email');
  }
}

function checkAnotherAdminStays(state: AccessState, userId: string): void {
  if (state.activeAdmins.has(userId) && state.activeAdmins.size === 1) {
    throw conflict('last_admin', userMessages.lastAdmin);
  }
}

function decideCreateUser(command: CreateUser, state: AccessState): AccessEvent[] {
  const { profile, isActive, credentialId, via } = command;
  const userId = userIdOf(state.usersEverCreated + 1);
  checkUnique(state, profile, userId);
  return [{ type: 'UserCreated', data: { ...profile, userId, isActive, credentialId, via } }];
}

function decideUpdateUser(command: UpdateUser, state: AccessState): AccessEvent[] {
  const { userId, profile = {}, isActive, password, reason } = command;
  const account = existingAccount(state, userId);
  checkVersion(command.version, account.version);
  if ((command.signInEpoch ?? account.signInEpoch) !== account.signInEpoch)
    throw conflict('account_changed', userMessages.changedMeanwhile);
  checkUnique(state, profile, userId);
  const isDemoted = !may({ ...account, role: profile.role ?? account.role }, 'manageUsers');
  if (isDemoted || isActive === false) checkAnotherAdminStays(state, userId);

  const edit = {
    userId,
    username: profile.username ?? account.username,
    version: account.version + 1,
    reason,
  };
  const change = difference<Profile>(account, profile);
  const events: AccessEvent[] = [];
  // A deactivation comes first and an activation last, so no step shows access that never held.
  if (isActive === false && account.isActive) events.push({ type: 'UserDeactivated', data: edit });
  if (change) events.push({ type: 'UserUpdated', data: { ...edit, ...change } });
  if (password) events.push({ type: 'PasswordChanged', data: { ...edit, ...password } });
  if (isActive === true && !account.isActive) events.push({ type: 'UserActivated', data: edit });
  return events;
}

function decideDeleteUser(
  { userId, byUserId, reason }: DeleteUser,
  state: AccessState,
): AccessEvent[] {
  const { username } = existingAccount(state, userId);
  if (userId === byUserId) throw invalid({ id: userMessages.deleteSelf });
  checkAnotherAdminStays(state, userId);
  const data = { userId, username, reason };
  return [
    { type: 'UserDeleted', data },
    ...decideForgetHolder({ holderId: userId, reason }, state),
  ];
}

function decide(command: UserCommand, state: AccessState): AccessEvent[] {
  if (command.asAdmin && !stillMay(state, command.asAdmin, 'manageUsers'))
    throw forbidden(userMessages.denied);
  switch (command.type) {
    case 'CreateUser':
      return decideCreateUser(command, state);
    case 'UpdateUser':
      return decideUpdateUser(command, state);
    case 'DeleteUser':
      return decideDeleteUser(command, state);
  }
}

export const userDecider: Decider<UserCommand, AccessState, AccessEvent> = {
  ...accessFold,
  decide,
};
