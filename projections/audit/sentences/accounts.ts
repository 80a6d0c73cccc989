import { fullName, type UserEvent } from '../../../contracts/users.ts';
import { edits, type Entry, fieldNames, type Sentences, settings } from './entry.ts';

function switched(data: { userId: string; reason?: string }, isActive: boolean): Partial<Entry> {
  const changes = edits({ isActive: !isActive }, { isActive });
  return { userId: data.userId, reason: data.reason, changes, affectsAccess: true };
}

export const accountSentences: Sentences<UserEvent['type']> = {
  UserCreated({ data }, who) {
    const { userId, username, email, firstName, lastName, role, isAuditor, isActive, attributes } =
      data;
    const account = `the account ${username} (${fullName(data)})`;
    const summaries = {
      admin: `${who} created ${account}`,
      setup: `The installation was set up with ${account}`,
      registration: `${fullName(data)} registered as ${username}${isActive ? '' : ', and awaits approval'}`,
    };
    return {
      summary: summaries[data.via],
      changes: settings({
        username,
        email,
        firstName,
        lastName,
        role,
        isAuditor,
        isActive,
        attributes,
      }),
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
    affectsAccess: ['role', 'isAuditor', 'email', 'attributes'].some((field) => field in after),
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
};
