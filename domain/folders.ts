import { conflict, forbidden, invalid, notFound } from '../contracts/errors.ts';
import {
  type FolderEvent,
  folderMessages,
  type ItemType,
  type Place,
} from '../contracts/folders.ts';
import { MAX_FOLDER_DEPTH } from '../contracts/limits.ts';
import { identityKey } from '../contracts/users.ts';
import { type AccessEvent, accessFold, type AccessState, stillMay } from './access.ts';
import { checkVersion, type Decider } from './decider.ts';
import { decideForgetResource } from './grants.ts';
import {
  type Folder,
  folderAndAbove,
  folderOf,
  folderPath,
  itemsIn,
  type Organisation,
} from './organisation.ts';

export interface Item {
  resourceType: ItemType;
  resourceId: string;
  resourceName: string;
}

type Why = { reason?: string; isNew?: boolean };
type Move = { type: 'MoveItems'; folderId: string | null; items: Item[] } & Why;
type Create = { type: 'CreateFolder'; folderId: string; name: string; parentId: string | null };
type Delete = { type: 'DeleteFolder'; folderId: string; reason?: string };

interface Update {
  type: 'UpdateFolder';
  folderId: string;
  name?: string;
  parentId?: string | null;
  version?: number;
  reason?: string;
}

export type FolderCommand = (Create | Update | Delete | Move) & {
  /** The admin who asks. One who was demoted while the request was under way is refused. */
  asAdmin?: string;
};

export function existingFolder(state: Organisation, folderId: string): Folder {
  const folder = state.folders.get(folderId);
  if (!folder) throw notFound('Folder');
  return folder;
}

/** `field` is the one of the request that names the folder. */
export function placeOf(state: Organisation, id: string | null, field = 'folderId'): Place {
  if (id === null) return null;
  if (!state.folders.has(id)) throw invalid({ [field]: folderMessages.unknown });
  return { id, path: folderPath(state, id) };
}

/** How many levels a folder and those below it take up. */
function heightOf(state: Organisation, folderId: string): number {
  const children = [...(state.subfolders.get(folderId) ?? [])];
  return 1 + children.reduce((most, id) => Math.max(most, heightOf(state, id)), 0);
}

type Named = Pick<Folder, 'id' | 'name'>;

/** Refuses folders that cannot stand together in `parentId`, beside those that are there. */
function checkFit(
  state: Organisation,
  arriving: Named[],
  parentId: string | null,
  field: string,
): void {
  const above = parentId === null ? [] : folderAndAbove(state, parentId);
  const arrivingIds = new Set(arriving.map(({ id }) => id));
  const staying = [...(state.subfolders.get(parentId) ?? [])].filter((id) => !arrivingIds.has(id));
  const taken = new Set(staying.map((id) => identityKey(existingFolder(state, id).name)));
  for (const { id, name } of arriving) {
    if (above.includes(id)) throw invalid({ [field]: folderMessages.intoItself });
    if (above.length + heightOf(state, id) > MAX_FOLDER_DEPTH)
      throw invalid({ [field]: folderMessages.tooDeep });
    if (taken.has(identityKey(name)))
      throw conflict('duplicate', folderMessages.nameTaken(name), 'name');
    taken.add(identityKey(name));
  }
}

function moveOf(state: Organisation, item: Item, to: Place, why: Why): FolderEvent[] {
  const from = placeOf(state, folderOf(state, item.resourceId));
  return from?.id === to?.id ? [] : [{ type: 'ItemMoved', data: { ...item, from, to, ...why } }];
}

function decideCreate({ folderId, name, parentId }: Create, state: AccessState): FolderEvent[] {
  if (state.folders.has(folderId)) return [];
  const parent = placeOf(state, parentId, 'parentId');
  checkFit(state, [{ id: folderId, name }], parentId, 'parentId');
  return [{ type: 'FolderCreated', data: { folderId, name, parent } }];
}

function decideUpdate(command: Update, state: AccessState): FolderEvent[] {
  const folder = existingFolder(state, command.folderId);
  const { folderId, name = folder.name, parentId = folder.parentId, reason } = command;
  checkVersion(command.version, folder.version);
  const to = placeOf(state, parentId, 'parentId');
  checkFit(state, [{ id: folderId, name }], parentId, 'parentId');

  const item = { resourceType: 'folder', resourceId: folderId, resourceName: name } as const;
  const moves = moveOf(state, item, to, { reason });
  if (name === folder.name) return moves;
  return [
    { type: 'FolderRenamed', data: { folderId, name, before: folder.name, reason } },
    ...moves,
  ];
}

function decideDelete({ folderId, reason }: Delete, state: AccessState): AccessEvent[] {
  const { name } = existingFolder(state, folderId);
  if (itemsIn(state, folderId).length > 0 || state.subfolders.get(folderId)?.size)
    throw conflict('not_empty', folderMessages.notEmpty);
  const resourceName = folderPath(state, folderId);
  const forgotten = { resourceType: 'folder', resourceId: folderId, resourceName, reason } as const;
  return [
    { type: 'FolderDeleted', data: { folderId, name, reason } },
    ...decideForgetResource(forgotten, state),
  ];
}

function decideMove({ folderId, items, reason, isNew }: Move, state: AccessState): FolderEvent[] {
  const to = placeOf(state, folderId);
  const distinct = [...new Map(items.map((item) => [item.resourceId, item])).values()];
  const folders = distinct
    .filter(({ resourceType }) => resourceType === 'folder')
    .map(({ resourceId }) => state.folders.get(resourceId));
  if (!folders.every((folder) => folder !== undefined))
    throw invalid({ items: folderMessages.unknownItem });
  checkFit(state, folders, folderId, 'folderId');
  return distinct.flatMap((item) => moveOf(state, item, to, { reason, isNew }));
}

function decide(command: FolderCommand, state: AccessState): AccessEvent[] {
  if (command.asAdmin && !stillMay(state, command.asAdmin, 'manageFolders'))
    throw forbidden(folderMessages.denied);
  switch (command.type) {
    case 'CreateFolder':
      return decideCreate(command, state);
    case 'UpdateFolder':
      return decideUpdate(command, state);
    case 'DeleteFolder':
      return decideDelete(command, state);
    case 'MoveItems':
      return decideMove(command, state);
  }
}

export const folderDecider: Decider<FolderCommand, AccessState, AccessEvent> = {
  ...accessFold,
  decide,
};
