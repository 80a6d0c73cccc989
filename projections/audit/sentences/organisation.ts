import type { FolderEvent, Place } from '../../../contracts/folders.ts';
import type { GroupEvent } from '../../../contracts/groups.ts';
import { edits, type Entry, fieldNames, named, type Sentences, settings } from './entry.ts';

function ofGroup(data: GroupEvent['data'] & { reason?: string }, summary: string): Entry {
  return { summary, groupId: data.groupId, reason: data.reason };
}

function ofFolder(data: { folderId: string; name: string; reason?: string }, did: string): Entry {
  const { folderId: resourceId, name: resourceName, reason } = data;
  const resource = { resourceType: 'folder', resourceId, resourceName } as const;
  return { summary: `${did} ${named(resource)}`, resource, reason };
}

function where(place: Place): string {
  return place ? `the folder "${place.path}"` : 'the top level';
}

export const organisationSentences: Sentences<GroupEvent['type'] | FolderEvent['type']> = {
  GroupCreated: ({ data }, who) => ({
    ...ofGroup(data, `${who} created the group ${data.groupName}`),
    changes: settings({ name: data.groupName, attributes: data.attributes }),
  }),

  GroupUpdated: ({ data }, who) => ({
    ...ofGroup(data, `${who} changed ${fieldNames(data.after)} of the group ${data.groupName}`),
    changes: edits(data.before, data.after),
    affectsAccess: 'attributes' in data.after,
  }),

  GroupJoined: ({ data }, who) => ({
    ...ofGroup(data, `${who} added ${data.username} to the group ${data.groupName}`),
    userId: data.userId,
    affectsAccess: true,
  }),

  GroupLeft: ({ data }, who) => ({
    ...ofGroup(data, `${who} removed ${data.username} from the group ${data.groupName}`),
    userId: data.userId,
    affectsAccess: true,
  }),

  GroupDeleted: ({ data }, who) => ({
    ...ofGroup(data, `${who} deleted the group ${data.groupName}`),
    affectsAccess: true,
  }),

  FolderCreated({ data }, who) {
    const entry = ofFolder(data, `${who} created`);
    return data.parent ? { ...entry, summary: `${entry.summary} in ${where(data.parent)}` } : entry;
  },

  FolderRenamed: ({ data }, who) => ({
    ...ofFolder(data, `${who} changed the name of`),
    changes: edits({ name: data.before }, data),
  }),

  FolderDeleted: ({ data }, who) => ofFolder(data, `${who} deleted`),

  ItemMoved: ({ data: { from, to, reason, isNew, ...resource } }, who) => ({
    summary: isNew
      ? `${who} chose ${where(to)} for ${named(resource)} on creating it`
      : `${who} moved ${named(resource)} from ${where(from)} to ${where(to)}`,
    changes: edits({ folder: from?.path ?? null }, { folder: to?.path }),
    resource,
    reason,
    affectsAccess: true,
  }),

  ItemForgotten: null,
};
