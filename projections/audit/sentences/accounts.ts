import { isExpired } from '../../../contracts/access.ts';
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

/** The access ended with the expiry, so removing what is left of the grant changes none. */
function expiredGrantRemoved(
  data: (GrantEvent & { type: 'AccessRevoked' })['data'],
  who: string,
): Entry {
  const access = `${data.username}'s ${data.accessLevel} access to ${named(data)}`;
  const removals = {
    revoked: `${who} removed the grant`,
    user_deleted: 'The grant was removed with the account',
    resource_deleted: `The grant was removed with the ${data.resourceType === 'master_upload' ? 'configuration' : 'report'}`,
  };
  const summary = `${access} had expired on ${data.expiresAt}. ${removals[data.cause]}`;
  return { ...about(data), summary, affectsAccess: false };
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

  AccessGranted({ data, at }, who) {
    const { username, accessLevel, expiresAt, replaces } = data;
    const terms = `${accessLevel} access to ${named(data)}${expiresAt ? ` until ${expiresAt}` : ''}`;
    const held = replaces && !isExpired(replaces, at) ? replaces : null;
    const before = held ?? { accessLevel: null, expiresAt: null };
    const heldUntil =
      held?.expiresAt && held.expiresAt !== expiresAt ? ` until ${held.expiresAt}` : '';
    const instead = held ? `, in place of ${held.accessLevel} access${heldUntil}` : '';
    return {
      ...about(data),
      summary: `${who} granted ${username} ${terms}${instead}`,
      changes: edits(before, data).filter((change) => change.before !== change.after),
    };
  },

  AccessRevoked({ data, at }, who) {
    if (isExpired(data, at)) return expiredGrantRemoved(data, who);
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
