import { may } from '../contracts/access.ts';
import { accessTo, grantedScope, loadUpload, resourceOf } from '../core/access/resources.ts';
import type { Caller } from '../core/auth/sessions.ts';
import { type Folder, folderAndAbove, folderOf } from '../domain/organisation.ts';
import { matching, NOT_DELETED } from './engine/conditions.ts';
import type { CoreWithModels } from './engine/read-models.ts';
import { uploads } from './uploads.ts';

const OPEN_AND_FILED = [
  NOT_DELETED,
  ...matching({ restricted: false }),
  { op: 'ne', field: 'folderId', value: null } as const,
];

/** The folders that lead to something the caller may see, and those that they hold a grant on. */
export async function visibleFolders(core: CoreWithModels, caller: Caller): Promise<Folder[]> {
  const { account, access } = caller;
  if (may(account, 'seeEverything')) return [...access.folders.values()];

  const visible = new Set<string>();
  const isNew = (folderId: string | null): folderId is string =>
    folderId !== null && !visible.has(folderId);
  function show(folderId: string | null): void {
    if (isNew(folderId)) for (const id of folderAndAbove(access, folderId)) visible.add(id);
  }
  const { folderIds, items } = grantedScope(caller);
  for (const id of folderIds) show(id);
  for (const { id } of items) show(folderOf(access, id));
  for (const { id } of await core.models.find(uploads, { where: OPEN_AND_FILED })) {
    const folderId = folderOf(access, id);
    // The read model may not know yet that it has been restricted.
    const upload = isNew(folderId) ? await loadUpload(core, id) : null;
    if (upload && !upload.deleted && accessTo(caller, resourceOf(upload))) show(folderId);
  }
  return [...visible].flatMap((id) => access.folders.get(id) ?? []);
}
