// Groups and folders: the part of the `access` stream's state that says how far a grant reaches.
import { Map, Set } from 'immutable';
import { foldersAbove } from '../contracts/access-rule.ts';
import type { Recorded } from '../contracts/envelope.ts';
import { type FolderEvent, PATH_SEPARATOR } from '../contracts/folders.ts';
import type { ResourceType } from '../contracts/grants.ts';
import type { GroupDetails, GroupEvent } from '../contracts/groups.ts';

export interface Membership {
  addedAt: string;
  addedBy: string;
}

export interface Group extends GroupDetails {
  id: string;
  /** By user id. */
  members: Map<string, Membership>;
  createdAt: string;
  version: number;
}

export interface Folder {
  id: string;
  name: string;
  parentId: string | null;
  createdAt: string;
  version: number;
}

/** A report or an upload configuration that is in a folder. Those at the top level have no entry. */
export interface FiledItem {
  id: string;
  type: ResourceType;
  folderId: string;
}

export interface Organisation {
  groups: Map<string, Group>;
  /** Group ids by user id. */
  memberships: Map<string, Set<string>>;
  folders: Map<string, Folder>;
  /** Folder ids by their parent's id, which is `null` for the top level. */
  subfolders: Map<string | null, Set<string>>;
  items: Map<string, FiledItem>;
  /** Items by the id of their folder, and then by their own. */
  contents: Map<string, Map<string, FiledItem>>;
}

export const NO_ORGANISATION: Organisation = {
  groups: Map(),
  memberships: Map(),
  folders: Map(),
  subfolders: Map(),
  items: Map(),
  contents: Map(),
};

/** The fields that an event changes. */
type Changed = Partial<Organisation>;

export function groupsOf(state: Organisation, userId: string): Group[] {
  return [...(state.memberships.get(userId) ?? [])].flatMap((id) => state.groups.get(id) ?? []);
}

/** The folder that holds a report, an upload configuration or another folder. */
export function folderOf(state: Organisation, id: string): string | null {
  return state.items.get(id)?.folderId ?? state.folders.get(id)?.parentId ?? null;
}

/** The folder itself, and those above it up to the top level. */
export function folderAndAbove(state: Organisation, folderId: string): string[] {
  return [folderId, ...foldersAbove({ folderOf: (id) => folderOf(state, id) }, folderId)];
}

/** The folder itself, and every folder below it. */
export function folderAndBelow(state: Organisation, folderId: string): string[] {
  const children = [...(state.subfolders.get(folderId) ?? [])];
  return [folderId, ...children.flatMap((id) => folderAndBelow(state, id))];
}

export function itemsIn(state: Organisation, folderId: string): FiledItem[] {
  return [...(state.contents.get(folderId)?.values() ?? [])];
}

export function folderPath(state: Organisation, folderId: string): string {
  const names = folderAndAbove(state, folderId).map((id) => state.folders.get(id)?.name);
  return names.reverse().join(PATH_SEPARATOR);
}

function linked(
  memberships: Organisation['memberships'],
  groupId: string,
  userIds: Iterable<string>,
  how: 'add' | 'delete',
): Organisation['memberships'] {
  return memberships.withMutations((all) => {
    for (const userId of userIds) all.update(userId, Set(), (ids) => ids[how](groupId));
  });
}

export function withGroup(state: Organisation, group: Group): Changed {
  return {
    groups: state.groups.set(group.id, group),
    memberships: linked(state.memberships, group.id, group.members.keys(), 'add'),
  };
}

/** Takes a deleted account out of its groups. */
export function withoutMember(state: Organisation, userId: string): Changed {
  const groups = groupsOf(state, userId).reduce(
    (all, group) => all.set(group.id, { ...group, members: group.members.delete(userId) }),
    state.groups,
  );
  return { groups, memberships: state.memberships.delete(userId) };
}

export function evolveGroups(state: Organisation, event: Recorded<GroupEvent>): Changed {
  const { groupId: id, groupName: name } = event.data;
  if (event.type === 'GroupCreated') {
    const { attributes } = event.data;
    const group = { id, name, attributes, createdAt: event.at, version: 1 };
    return withGroup(state, { ...group, members: Map() });
  }
  const group = state.groups.get(id);
  if (!group) return {};
  if (event.type === 'GroupDeleted') {
    const memberships = linked(state.memberships, id, group.members.keys(), 'delete');
    return { groups: state.groups.delete(id), memberships };
  }
  const edited = { ...group, version: event.data.version };
  if (event.type === 'GroupUpdated')
    return { groups: state.groups.set(id, { ...edited, ...event.data.after }) };

  const { userId } = event.data;
  const joins = event.type === 'GroupJoined';
  const members = joins
    ? group.members.set(userId, { addedAt: event.at, addedBy: event.actor.username })
    : group.members.delete(userId);
  return {
    groups: state.groups.set(id, { ...edited, members }),
    memberships: linked(state.memberships, id, [userId], joins ? 'add' : 'delete'),
  };
}

function withoutFolder(
  state: Organisation,
  id: string,
): Pick<Organisation, 'folders' | 'subfolders'> {
  const parentId = state.folders.get(id)?.parentId ?? null;
  return {
    folders: state.folders.delete(id),
    subfolders: state.subfolders.update(parentId, Set(), (ids) => ids.delete(id)),
  };
}

export function withFolder(state: Organisation, folder: Folder): Changed {
  const { folders, subfolders } = withoutFolder(state, folder.id);
  return {
    folders: folders.set(folder.id, folder),
    subfolders: subfolders.update(folder.parentId, Set(), (ids) => ids.add(folder.id)),
  };
}

function withoutItem(state: Organisation, id: string): Pick<Organisation, 'items' | 'contents'> {
  const { items, contents } = state;
  const item = items.get(id);
  if (!item) return { items, contents };
  return {
    items: items.delete(id),
    contents: contents.update(item.folderId, Map(), (held) => held.delete(id)),
  };
}

export function withItem(state: Organisation, item: FiledItem): Changed {
  const { items, contents } = withoutItem(state, item.id);
  return {
    items: items.set(item.id, item),
    contents: contents.update(item.folderId, Map(), (held) => held.set(item.id, item)),
  };
}

/** One command that renames and moves a folder raises its version twice. */
function editedFolder(state: Organisation, id: string, fields: Partial<Folder>): Changed {
  const folder = state.folders.get(id);
  return folder ? withFolder(state, { ...folder, ...fields, version: folder.version + 1 }) : {};
}

export function evolveFolders(state: Organisation, event: Recorded<FolderEvent>): Changed {
  switch (event.type) {
    case 'FolderCreated': {
      const { folderId: id, name, parent } = event.data;
      const parentId = parent?.id ?? null;
      return withFolder(state, { id, name, parentId, createdAt: event.at, version: 1 });
    }
    case 'FolderRenamed':
      return editedFolder(state, event.data.folderId, { name: event.data.name });
    case 'FolderDeleted':
      return withoutFolder(state, event.data.folderId);
    case 'ItemMoved': {
      const { resourceType: type, resourceId: id, to } = event.data;
      if (type === 'folder') return editedFolder(state, id, { parentId: to?.id ?? null });
      return to ? withItem(state, { id, type, folderId: to.id }) : withoutItem(state, id);
    }
    case 'ItemForgotten':
      return withoutItem(state, event.data.resourceId);
  }
}
