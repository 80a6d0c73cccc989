import type { GrantEvent } from '../../../contracts/grants.ts';
import { fullName, type UserEvent } from '../../../contracts/users.ts';
import { edits, type Entry, fieldNames, named, type Sentences, settings } from './entry.ts';

function switched(data: { userId: string; reason?: string }, isActive: boolean): Partial<Entry> {
  const changes = edits({ isActive: !isActive }, { isActive });
  return { userId: data.userId, reason: data.reason, changes, affectsAccess: true };
}

function about(data: GrantEvent['data']): Partial<Entry> {
  const { userId, reason, resourceType, resourceId, resourceName } = data;
  const resource = { resourceType, resourceId, resourceName };
  return { userId, reason, resource, affectsAccess: true };
}

export const accountSentences: Sentences<UserEvent['type'] | GrantEvent['type']> = {
  UserCreated({ data }, who) {
    const { userId, username, email, firstName, lastName, role, isAuditor, isActive } = data;
    const account = `the account ${username} (${fullName(data)})`;
    const summaries = {
      admin: `${who} created ${account}`,
      setup: `The installation was set up with ${account}`,
      registration: `${fullName(data)} registered as ${username}${isActive ? '' : ', and awaits approval'}`,
    };
    return {
      summary: summaries[data.via],
      changes: settings({ username, email, firstName, lastName, role, isAuditor, isActive }),
      userId,
      activity: 'user_created',
      affectsAccess: true,
    };
  },

  UserUpdated: ({ data: { userId, username, before, after, reason } }, who) => ({
    summary: `${who} changed ${fieldNames(after)} of ${username}`,
    changes: edits(before, after),
    userId,
    reason,
    affectsAccess: 'role' in after || 'isAuditor' in after || 'email' in after,
  }),

  UserActivated: ({ data }, who) => ({
    ...switched(data, true),
    summary: `${who} activated the account ${data.username}`,
  }),

  UserDeactivated: ({ data }, who) => ({
    ...switched(data, false),
    summary: `${who} deactivated the account ${data.username}`,
  }),

  PasswordChanged({ data: { userId, username, via, reason } }, who) {
    const summaries = {
      admin: `${who} set a new password for ${username}`,
      self: `${username} changed their password`,
      reset: `${username} set a new password through a reset link`,
    };
    return { summary: summaries[via], userId, reason };
  },

  UserDeleted: ({ data: { userId, username, reason } }, who) => ({
    summary: `${who} deleted the account ${username}`,
    userId,
    reason,
    affectsAccess: true,
  }),

  AccessGranted({ data }, who) {
    const { username, accessLevel, expiresAt, replaces } = data;
    const terms = `${accessLevel} access to ${named(data)}${expiresAt ? ` until ${expiresAt}` : ''}`;
    const before = replaces ?? { accessLevel: null, expiresAt: null };
    return {
      ...about(data),
      summary: `${who} granted ${username} ${terms}${replaces ? `, in place of ${replaces.accessLevel} access` : ''}`,
      changes: edits(before, data).filter((change) => change.before !== change.after),
    };
  },

  AccessRevoked({ data }, who) {
    const { username, accessLevel } = data;
    const grant = `${username}'s ${accessLevel} access to ${named(data)}`;
    const summaries = {
      revoked: `${who} revoked ${grant}`,
      user_deleted: `${grant} ended because the account was deleted`,
      resource_deleted: `${grant} ended because it was deleted`,
    };
    return {
      ...about(data),
      summary: summaries[data.cause],
      changes: edits({ accessLevel }, {}),
      // After a deletion, the access was already gone.
      affectsAccess: data.cause === 'revoked',
    };
  },
};
