import type { z } from 'zod';
import { may } from '../../contracts/access.ts';
import { forbidden, invalid } from '../../contracts/errors.ts';
import {
  type createFolder,
  folderMessages,
  type moveItems,
  type updateFolder,
} from '../../contracts/folders.ts';
import type { AccessEvent, AccessState } from '../../domain/access.ts';
import { type FolderCommand, folderDecider, type Item, placeOf } from '../../domain/folders.ts';
import { folderOf } from '../../domain/organisation.ts';
import { reportDecider, reportStream } from '../../domain/reports.ts';
import { uploadDecider, uploadStream } from '../../domain/uploads.ts';
import { type Asker, loadTarget, type Resource, targetOf } from '../access/resources.ts';
import type { Caller } from '../auth/sessions.ts';
import type { Core } from '../core.ts';
import { forgetResource } from '../grants/commands.ts';
import { type Cause, causedBy } from '../journal/cause.ts';
import type { Outcome, Prepared } from '../journal/stream.ts';

async function execute(
  { access }: Core,
  caller: Caller,
  command: FolderCommand,
  cause: Cause,
): Promise<AccessState> {
  const asked = { ...command, asAdmin: caller.account.id };
  return (await access.execute(folderDecider, asked, cause)).state;
}

/** The folder's id is the command's. Gives the state that holds it. */
export function addFolder(
  core: Core,
  caller: Caller,
  fields: z.infer<typeof createFolder>,
  cause: Cause,
): Promise<AccessState> {
  const folderId = cause.commandId;
  return execute(core, caller, { type: 'CreateFolder', folderId, ...fields }, cause);
}

export function editFolder(
  core: Core,
  caller: Caller,
  edit: z.infer<typeof updateFolder> & { folderId: string },
  cause: Cause,
): Promise<AccessState> {
  return execute(core, caller, { type: 'UpdateFolder', ...edit }, cause);
}

export async function deleteFolder(
  core: Core,
  caller: Caller,
  deletion: { folderId: string; reason?: string },
  cause: Cause,
): Promise<void> {
  await execute(core, caller, { type: 'DeleteFolder', ...deletion }, cause);
}

async function executeMove(
  core: Core,
  command: Prepared<FolderCommand>,
  cause: Cause,
): Promise<Outcome<AccessState, AccessEvent>> {
  const outcome = await core.access.execute(folderDecider, command, cause);
  // What was deleted in between was taken out of its old folder, and would block the new one.
  for (const { type, data } of outcome.events) {
    if (type === 'ItemMoved' && (await loadTarget(core, outcome.state, data))?.deleted)
      await forgetResource(core, data, causedBy(cause.actor));
  }
  return outcome;
}

/** Raises the version of a report or an upload that was moved. A folder's is in the `access` stream. */
async function noteMove({ journal }: Core, item: Item, cause: Cause): Promise<void> {
  const { resourceType: type, resourceId: id } = item;
  const command = { type: 'NoteMove' } as const;
  if (type === 'folder') return;
  if (type === 'master_upload')
    await journal.execute(uploadStream(id), uploadDecider, command, cause);
  else await journal.execute(reportStream(type, id), reportDecider, command, cause);
}

/** Moves all of them or none, and says how many were not in the folder already. */
export async function move(
  core: Core,
  caller: Caller,
  { items: asked, ...request }: z.infer<typeof moveItems>,
  cause: Cause,
): Promise<number> {
  async function named(item: (typeof asked)[number]): Promise<Item> {
    const target = await loadTarget(core, caller.access, item);
    if (!target || target.deleted) throw invalid({ items: folderMessages.unknownItem });
    const resourceName = caller.access.folders.get(item.resourceId)?.name ?? target.name;
    return { ...item, resourceName };
  }
  async function prepare(): Promise<FolderCommand> {
    const items = await Promise.all(asked.map(named));
    return { type: 'MoveItems', ...request, items, asAdmin: caller.account.id };
  }
  const { events } = await executeMove(core, prepare, cause);
  for (const { type, data } of events) if (type === 'ItemMoved') await noteMove(core, data, cause);
  return events.length;
}

/**
 * Whether an edit's `folderId` asks for a move. Refuses one that cannot be made, so call it before
 * the edit is saved.
 */
export function asksToMove(
  { account, access }: Asker,
  id: string,
  folderId: string | null | undefined,
): folderId is string | null {
  if (folderId === undefined || folderId === folderOf(access, id)) return false;
  if (!may(account, 'manageFolders')) throw forbidden(folderMessages.onlyAdminsMove);
  placeOf(access, folderId);
  return true;
}

/**
 * Puts a report or an upload that has just been saved into its folder. A crash before this leaves it
 * where it was, and a new one at the top level, where no folder's grant reaches it.
 */
export async function fileUnder(
  core: Core,
  resource: Resource,
  filing: { folderId: string | null; reason?: string; isNew?: boolean },
  cause: Cause,
): Promise<void> {
  const items = [targetOf(resource)];
  await executeMove(core, { type: 'MoveItems', ...filing, items }, cause);
}
