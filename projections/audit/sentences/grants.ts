import { isExpired } from '../../../contracts/access-rule.ts';
import type { GrantEvent, Terms } from '../../../contracts/grants.ts';
import { edits, type Entry, named, type Sentences } from './entry.ts';

type Revocation = (GrantEvent & { type: 'AccessRevoked' })['data'];

const REMOVED_WITH = {
  auto_mail: 'report',
  instant_report: 'report',
  master_upload: 'configuration',
  folder: 'folder',
  data_source: 'data source',
};

function about(data: GrantEvent['data']): Partial<Entry> {
  const { userId, groupId, reason, resourceType, resourceId, resourceName } = data;
  const resource = { resourceType, resourceId, resourceName };
  return { userId, groupId, reason, resource, affectsAccess: true };
}

function holderOf({ username, groupName }: GrantEvent['data']): string {
  return username ?? `the group ${groupName}`;
}

function levelOf({ accessLevel, runOnly }: Terms): string {
  return `${runOnly ? 'run-only ' : ''}${accessLevel} access`;
}

/** As in "bob's read access to the instant report…". `the` starts the words for a group. */
function accessOf(data: Revocation, the: 'the' | 'The'): string {
  const holder = data.username ?? `${the} group ${data.groupName}`;
  return `${holder}'s ${levelOf(data)} to ${named(data)}`;
}

/** The access ended with the expiry, so removing what is left of the grant changes none. */
function expiredGrantRemoved(data: Revocation, who: string): Entry {
  const removals = {
    revoked: `${who} removed the grant`,
    user_deleted: 'The grant was removed with the account',
    group_deleted: 'The grant was removed with the group',
    resource_deleted: `The grant was removed with the ${REMOVED_WITH[data.resourceType]}`,
  };
  const summary = `${accessOf(data, 'The')} had expired on ${data.expiresAt}. ${removals[data.cause]}`;
  return { ...about(data), summary, affectsAccess: false };
}

export const grantSentences: Sentences<GrantEvent['type']> = {
  AccessGranted({ data, at }, who) {
    const { expiresAt, replaces } = data;
    const terms = `${levelOf(data)} to ${named(data)}${expiresAt ? ` until ${expiresAt}` : ''}`;
    const held = replaces && !isExpired(replaces, at) ? replaces : null;
    const before = held ?? { accessLevel: null, runOnly: false, expiresAt: null };
    const heldUntil =
      held?.expiresAt && held.expiresAt !== expiresAt ? ` until ${held.expiresAt}` : '';
    const instead = held ? `, in place of ${levelOf(held)}${heldUntil}` : '';
    return {
      ...about(data),
      summary: `${who} granted ${holderOf(data)} ${terms}${instead}`,
      changes: edits(before, data).filter((change) => change.before !== change.after),
    };
  },

  AccessRevoked({ data, at }, who) {
    if (isExpired(data, at)) return expiredGrantRemoved(data, who);
    const ended = `${accessOf(data, 'The')} ended because`;
    const summaries = {
      revoked: `${who} revoked ${accessOf(data, 'the')}`,
      user_deleted: `${ended} the account was deleted`,
      group_deleted: `${ended} the group was deleted`,
      resource_deleted: `${ended} it was deleted`,
    };
    return {
      ...about(data),
      summary: summaries[data.cause],
      changes: edits({ accessLevel: data.accessLevel }, {}),
      // After a deletion, the access was already gone. A data source gives none by itself.
      affectsAccess: data.cause === 'revoked',
    };
  },
};
